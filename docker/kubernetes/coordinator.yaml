apiVersion: v1
kind: Service
metadata:
  name: sumito
  labels: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: coordinator}
spec:
  selector: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: coordinator}
  ports:
    - {name: grpc, port: 7600, targetPort: grpc}
    - {name: https, port: 7601, targetPort: https}
---
# A StatefulSet never runs two pods on one volume.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sumito
  labels: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: coordinator}
spec:
  serviceName: sumito
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: coordinator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: coordinator}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Otherwise every mount would make the private files readable by the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: sumito:0.1.0
          imagePullPolicy: IfNotPresent
          args: [coordinator, --listen, "0.0.0.0:7600", --http, "0.0.0.0:7601", --log-format, json]
          ports:
            - {name: grpc, containerPort: 7600}
            - {name: https, containerPort: 7601}
          # The kubelet's gRPC probe cannot speak TLS, so these ask /healthz.
          startupProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}

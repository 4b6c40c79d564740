# The pods wait for the Secret sumito-worker, which holds worker.join; see docs/deployment.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sumito-worker
  labels: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: worker}
spec:
  replicas: 4
  selector:
    matchLabels: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: worker}
    spec:
      # An uploaded engine can read whatever the pod can.
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: sumito:0.1.0
          imagePullPolicy: IfNotPresent
          # The restricted level allows no user namespaces, which Sumito's own sandbox needs. So the
          # pod is the only wall around an uploaded engine, which can read this join file.
          args: [worker, --join, /join/worker.join, --allow-external, --no-sandbox,
                 --cache-limit, "3072", --log-format, json]
          # A worker plays as many games at once as its limit has whole cores.
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: join, mountPath: /join, readOnly: true}
            - {name: home, mountPath: /home/sumito}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: join
          secret: {secretName: sumito-worker, defaultMode: 0440}
        - {name: home, emptyDir: {sizeLimit: 4Gi}}
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}

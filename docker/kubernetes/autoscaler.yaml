# Apply this only where an adapter serves the coordinator's sumito_threads_wanted as an external
# metric; see docs/deployment.md. The kustomization leaves it out.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: sumito-worker
  labels: {app.kubernetes.io/name: sumito, app.kubernetes.io/component: worker}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: sumito-worker}
  minReplicas: 1
  maxReplicas: 50
  metrics:
    - type: External
      external:
        metric: {name: sumito_threads_wanted}
        # The cores of one worker's pod.
        target: {type: AverageValue, averageValue: "2"}
  behavior:
    # Long enough to keep the workers through the fit between two generations of `train`.
    scaleDown: {stabilizationWindowSeconds: 300}

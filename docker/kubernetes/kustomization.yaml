apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [coordinator.yaml, workers.yaml]
images:
  # Set newName to where you pushed the image.
  - {name: sumito, newName: sumito, newTag: latest}

apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [coordinator.yaml, workers.yaml]
images:
  # Set newName to where you pushed the image. Give each build a tag of its own: a node keeps the
  # image that it has for a tag, and would go on running the old one.
  - {name: sumito, newName: sumito, newTag: 0.1.0}

# Each GPU node prints its snapshot once. The pod sees the GPUs without reserving them, which needs the nvidia runtime
# class. To collect them:
#   for pod in $(kubectl get pods -l app=gpu-doctor -o name); do kubectl logs "$pod" -c snapshot >"${pod#*/}.json"; done
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpu-doctor
spec:
  selector:
    matchLabels: {app: gpu-doctor}
  template:
    metadata:
      labels: {app: gpu-doctor}
    spec:
      runtimeClassName: nvidia
      nodeSelector: {nvidia.com/gpu.present: "true"}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists}
      initContainers:
        - name: snapshot
          image: your-registry/image-with-gpu-doctor
          command: [gpu-doctor, snapshot, --for, run, --label, $(NODE)]
          env:
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: "compute,utility"}
            - name: NODE
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
      containers:
        - name: wait
          image: registry.k8s.io/pause:3.10

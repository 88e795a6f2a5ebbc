FROM nvidia/cuda:13.0.0-devel-ubuntu24.04
COPY gpu-doctor-linux-x86_64 /usr/local/bin/gpu-doctor
# No GPU is visible while an image is built, so the targets are named.
RUN gpu-doctor check --for build --arch 80,90
CMD gpu-doctor check --for run && exec ./your-program

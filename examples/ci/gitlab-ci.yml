gpu-preflight:
  stage: .pre
  tags: [gpu]
  script:
    - gpu-doctor check --for run --output junit=gpu-doctor.xml
  artifacts:
    when: always
    reports:
      junit: gpu-doctor.xml

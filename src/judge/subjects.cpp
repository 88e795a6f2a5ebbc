#include "judge/subjects.hpp"

#include "frameworks/subjects.hpp"

namespace gpu_doctor {

Subjects describe_subjects(const Machine& machine) {
  Subjects subjects;
  auto& root = add_subject(subjects, "machine", "this machine", nullptr);
  describe_system(root, machine);
  describe_driver(root, machine);
  describe_toolkit(root, machine);
  add_gpu_subjects(subjects, root, machine);
  add_toolchain_subjects(subjects, root, machine);
  add_opencl_subjects(subjects, root, machine);
  add_framework_subjects(subjects, root, machine);
  add_requirement_subjects(subjects, root, machine);
  return subjects;
}

Subjects example_subjects() {
  Case example;
  example.request.arch = "sm_90";
  example.request.requirements = {"gpus>=1"};
  example.snapshot.cuda.devices = std::vector<CudaDevice>(1);
  example.snapshot.toolchain.toolkit = Toolkit();
  example.snapshot.opencl = Opencl{.run = {.platforms = {{.devices = {OpenclDevice()}}}}, .icds = {Icd()}};
  const Matrix matrix;
  const auto machine = derive_machine(matrix, example);
  auto subjects = describe_subjects(machine);
  add_framework_examples(subjects, subjects.front(), machine);
  return subjects;
}

}  // namespace gpu_doctor

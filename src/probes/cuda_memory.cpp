#include "probes/cuda_memory.hpp"

#include <array>

#include "platform/files.hpp"
#include "platform/process.hpp"
#include "probes/cuda_kernels.hpp"
#include "probes/scramble.hpp"

namespace gpu_doctor {
namespace {

constexpr std::size_t k_largest_block = 1024 * k_mebibyte;
constexpr std::size_t k_host_block = 64 * k_mebibyte;
constexpr double k_test_seconds = 4;

/// Device memory that is given back at the end of its scope.
class Blocks {
 public:
  Blocks(const CudaDriverApi& api, std::size_t block_bytes, std::size_t most) : bytes(block_bytes), m_api(api) {
    DevicePointer block = 0;
    while (all.size() < most && api.cuMemAlloc(&block, bytes) == 0) {
      all.push_back(block);
    }
  }
  Blocks(const Blocks&) = delete;
  Blocks& operator=(const Blocks&) = delete;
  ~Blocks() {
    for (const auto block : all) {
      m_api.cuMemFree(block);
    }
  }

  std::size_t bytes;
  std::vector<DevicePointer> all;

 private:
  const CudaDriverApi& m_api;
};

/// The best of several rounds, since the first ones run while the clocks rise.
template <class Copy>
Fact<double> best_rate(const CudaDriverApi& api, Steps& steps, std::size_t bytes, Copy copy) {
  constexpr int k_copies = 4;
  double best = 0;
  const auto end = deadline_in(0.25);
  do {
    const auto start = Clock::now();
    for (int i = 0; i < k_copies; ++i) {
      copy();
    }
    steps(api.cuCtxSynchronize);
    const std::chrono::duration<double, std::nano> took = Clock::now() - start;
    best = std::max(best, static_cast<double>(bytes) * k_copies / std::max(took.count(), 1.0));
  } while (steps && Clock::now() < end);
  return steps ? Fact<double>(best) : Absent{};
}

void measure_rates(const CudaDriverApi& api, Steps& steps, const Blocks& blocks, Measurements& measured) {
  const auto& all = blocks.all;
  measured.device_rate =
      best_rate(api, steps, 2 * blocks.bytes, [&] { steps(api.cuMemcpyDtoD, all[0], all[1], blocks.bytes); });
  const auto bytes = std::min(blocks.bytes, k_host_block);
  void* host = nullptr;
  if (api.cuMemAllocHost(&host, bytes) == 0) {
    measured.upload_rate = best_rate(api, steps, bytes, [&] { steps(api.cuMemcpyHtoD, all[0], host, bytes); });
    measured.download_rate = best_rate(api, steps, bytes, [&] { steps(api.cuMemcpyDtoH, host, all[0], bytes); });
    api.cuMemFreeHost(host);
  }
}

/// Writes every block before it reads any, so that two addresses that reach one cell show up too.
void test_patterns(const CudaDriverApi& api, Steps& steps, const CudaDevice& device, const Blocks& blocks) {
  const Blocks counter(api, sizeof(std::uint32_t), 1);
  std::uint32_t errors = 0;
  auto count = static_cast<std::uint32_t>(blocks.bytes / sizeof(std::uint32_t));
  void* module = nullptr;
  void* function = nullptr;
  steps.record(api.cuMemAlloc, counter.all.empty() ? 2 : 0);
  const auto counter_address = counter.all.empty() ? 0 : counter.all[0];
  steps(api.cuModuleLoadData, &module, ptx_for("pattern.ptx", device.capability.value_or({})).c_str());
  steps(api.cuModuleGetFunction, &function, module, "pattern");
  steps(api.cuMemcpyHtoD, counter_address, &errors, sizeof errors);
  const auto end = deadline_in(k_test_seconds);
  // Each pattern is followed by its inverse, so every bit holds both values.
  for (const std::uint32_t pattern : {0x00000000U, 0xFFFFFFFFU, 0xAAAAAAAAU, 0x55555555U}) {
    for (auto errors_address : {DevicePointer{0}, counter_address}) {
      auto seed = pattern;
      for (auto block : blocks.all) {
        seed ^= static_cast<std::uint32_t>(block >> 20U);
        std::array<void*, 4> arguments = {&block, &count, &seed, &errors_address};
        steps(api.cuLaunchKernel, function, 4096, 1, 1, 256, 1, 1, 0, nullptr, arguments.data(), nullptr);
      }
    }
    if (!steps(api.cuCtxSynchronize) || (pattern != 0 && Clock::now() > end)) {
      break;
    }
  }
  if (steps(api.cuMemcpyDtoH, &errors, counter_address, sizeof errors) && errors > 0) {
    steps.outcome = {.wrong = true, .detail = cat("the memory test read ", errors, " words that it had not written")};
  }
}

void copy_to_peer(const CudaDriverApi& api, const Blocks& blocks, void* context, void* peer, Measurements& measured) {
  // Without peer access the copy goes through the host, which is still worth checking.
  api.cuCtxEnablePeerAccess(peer, 0);
  api.cuCtxSetCurrent(peer);
  const Blocks target(api, std::min(blocks.bytes, k_host_block), 1);
  if (!target.all.empty()) {
    const Scramble sent;
    std::vector<std::uint32_t> received(sent.values.size());
    Steps steps;
    steps(api.cuCtxSetCurrent, context);
    steps(api.cuMemcpyHtoD, blocks.all[0], sent.values.data(), Scramble::k_bytes);
    measured.peer_rate = best_rate(api, steps, target.bytes, [&] {
      steps(api.cuMemcpyPeer, target.all[0], peer, blocks.all[0], context, target.bytes);
    });
    steps(api.cuCtxSetCurrent, peer);
    steps(api.cuMemcpyDtoH, received.data(), target.all[0], Scramble::k_bytes);
    measured.peer_copy =
        steps && received != sent.values
            ? Outcome{.wrong = true,
                      .detail = "a copy to the next GPU arrived changed, as happens with PCIe ACS or an IOMMU"}
            : steps.outcome;
  }
}

}  // namespace

Measurements measure_memory(const CudaDriverApi& api, const CudaDevice& device, void* context, void* peer) {
  Measurements measured;
  Steps steps;
  std::size_t free = 0;
  std::size_t total = 0;
  steps(api.cuCtxSetCurrent, context);
  steps(api.cuMemGetInfo, &free, &total);
  // An integrated GPU's memory is the system's.
  const auto budget = device.attribute("INTEGRATED").is(1) ? std::min(free / 4, 2 * k_largest_block) : free / 2;
  const auto block_bytes = std::max(std::min(budget / 2, k_largest_block) / k_mebibyte, std::size_t{1}) * k_mebibyte;
  report_progress(cat("GPU ", device.ordinal, ": measuring bandwidth"));
  const Blocks blocks(api, block_bytes, budget / block_bytes);
  steps.record(api.cuMemAlloc, blocks.all.size() < 2 ? 2 : 0);
  if (steps) {
    measure_rates(api, steps, blocks, measured);
    measured.tested_bytes = static_cast<std::int64_t>(blocks.all.size() * block_bytes);
    report_progress(cat("GPU ", device.ordinal, ": testing ", format_bytes(*measured.tested_bytes), " of memory"));
    test_patterns(api, steps, device, blocks);
  }
  measured.memory_test = steps.outcome;
  if (steps && peer != nullptr) {
    report_progress(cat("GPU ", device.ordinal, ": copying to the next GPU"));
    copy_to_peer(api, blocks, context, peer, measured);
    api.cuCtxSetCurrent(context);
  }
  return measured;
}

}  // namespace gpu_doctor

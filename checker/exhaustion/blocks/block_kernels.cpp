// Highway compiles this file once for each vector unit. Only its headers are used, because its
// library takes milliseconds to load.
#include "checker/exhaustion/blocks/block_kernels.h"

#include <bit>
#include <vector>

#ifdef __x86_64__
// That leaves AVX-512, AVX2 and the baseline. The better a target is, the lower is its bit.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | (HWY_AVX3 - 1))
#else
#define HWY_COMPILE_ONLY_STATIC
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "checker/exhaustion/blocks/block_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace settle::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::uint64_t, words_in_line>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;

LineSet copy_without(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b,
                     std::size_t lines) {
  LineSet filled = 0;
  for (std::size_t line = 0; line < lines; ++line) {
    Vector any = hn::Zero(tag);
    for (std::size_t lane = 0; lane < words_in_line; lane += hn::Lanes(tag)) {
      const std::size_t at = line * words_in_line + lane;
      Vector bits = hn::Load(tag, a + at);
      if (b != nullptr) bits = hn::AndNot(hn::Load(tag, b + at), bits);
      hn::Store(bits, tag, out + at);
      any = hn::Or(any, bits);
    }
    filled |= LineSet{hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag))) ? 0U : 1U} << line;
  }
  return filled;
}

template <bool Adds>
std::uint32_t count_changed(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b,
                            std::size_t lines) {
  Vector counts = hn::Zero(tag);
  for (std::size_t at = 0; at < lines * words_in_line; at += hn::Lanes(tag)) {
    const Vector old = hn::Load(tag, a + at);
    const Vector change = hn::Load(tag, b + at);
    const Vector bits = Adds ? hn::Or(change, old) : hn::AndNot(change, old);
    hn::Store(bits, tag, out + at);
    counts = hn::Add(counts, hn::PopulationCount(bits));
  }
  return static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(tag, counts)));
}

// One vector of the nodes that one of these edges leads to a target.
HWY_INLINE Vector predecessors(const BlockEdges& into, std::span<const LineEdges> edges,
                               std::size_t lane) {
  Vector found = hn::Zero(tag);
  for (const LineEdges edge : edges) {
    const std::uint64_t* const words = into.targets + lane + edge.word;
    const Vector next = hn::LoadU(tag, words + 1);
    const Vector ends = hn::Or(hn::ShiftRightSame(hn::LoadU(tag, words), edge.bit),
                               hn::ShiftLeftSame(hn::Add(next, next), 63 - edge.bit));
    found =
        hn::Or(found, hn::And(ends, hn::Load(tag, into.masks + edge.mask * words_in_line + lane)));
  }
  return found;
}

std::uint64_t drop_predecessors(std::uint64_t* nodes, LineSet& lines, const BlockEdges& edges_in) {
  const BlockEdges into = edges_in;  // a copy, which no store can change
  std::uint64_t work = 0;
  LineSet emptied = 0;
  for (LineSet left = lines & into.lines; left != 0; left &= left - 1) {
    const int line = std::countr_zero(left);
    const std::span edges(into.edges + into.begins[line], into.edges + into.begins[line + 1]);
    work += edges.size() + 1;
    Vector any = hn::Zero(tag);
    for (std::size_t lane = 0; lane < words_in_line; lane += hn::Lanes(tag)) {
      const std::size_t at = line * words_in_line + lane;
      Vector found = predecessors(into, edges, lane);
      if (into.ignored != nullptr) found = hn::AndNot(hn::Load(tag, into.ignored + at), found);
      const Vector kept = hn::AndNot(found, hn::Load(tag, nodes + at));
      hn::Store(kept, tag, nodes + at);
      any = hn::Or(any, kept);
    }
    emptied |= LineSet{hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag))) ? 1U : 0U} << line;
  }
  lines ^= emptied;
  return work;
}

bool has_predecessor(const std::uint64_t* nodes, const BlockEdges& into) {
  for (LineSet left = into.lines; left != 0; left &= left - 1) {
    const int line = std::countr_zero(left);
    const std::span edges(into.edges + into.begins[line], into.edges + into.begins[line + 1]);
    for (std::size_t lane = 0; lane < words_in_line; lane += hn::Lanes(tag)) {
      const Vector found = hn::And(predecessors(into, edges, lane),
                                   hn::Load(tag, nodes + line * words_in_line + lane));
      if (!hn::AllTrue(tag, hn::Eq(found, hn::Zero(tag)))) return true;
    }
  }
  return false;
}

constexpr BlockKernels kernels{copy_without, count_changed<false>, count_changed<true>,
                               drop_predecessors, has_predecessor};

}  // namespace
}  // namespace settle::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace settle::engine {

std::span<const BlockKernels> BlockKernels::supported() {
  static const std::vector<BlockKernels> all = [] {
    std::vector<BlockKernels> found{HWY_STATIC_DISPATCH(kernels)};
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
      found.push_back(N_AVX2::kernels);
#endif
#if HWY_TARGETS & HWY_AVX3
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
      found.push_back(N_AVX3::kernels);
    }
#endif
    return found;
  }();
  return all;
}

const BlockKernels& BlockKernels::best() {
  static const BlockKernels& last = supported().back();
  return last;
}

}  // namespace settle::engine
#endif

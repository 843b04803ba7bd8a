// The tuning constants of the questions to Z3. Work is counted in units of about a microsecond.
#pragma once

#include <cstddef>
#include <cstdint>

// clang-format off
namespace settle::logic::tuning {

constexpr std::size_t most_nodes = 400'000;         // A question whose instances need more nodes is left undecided.
constexpr std::int64_t work_of_a_node = 2;          // Building a node and handing it to Z3 costs this much.
constexpr std::int64_t work_of_a_session = 5'000;   // So does starting Z3.
constexpr std::int64_t resources_of_work = 3;       // Z3 counts this many resources in one unit of work.

}  // namespace settle::logic::tuning

// The tuning constants of the proofs for every network. They decide how soon there is an answer,
// and whether it is `unknown`. Work is counted in units of about a microsecond.
#pragma once

#include <cstddef>
#include <cstdint>

// clang-format off
namespace settle::logic::theorem_tuning {

constexpr double usual_work = 30e6;                     // An effort of 1 gives the search for one claim this much work.
constexpr std::int64_t work_of_a_goal = 500'000;        // The search gives up one goal after this much.
constexpr std::int64_t work_of_a_lone_goal = 2'000'000; // And after this much if it is the only one, as the claim is.
constexpr std::int64_t goals_of_an_effort = 8;          // No goal gets more than one of this many parts of what is left.
constexpr std::int64_t least_work_of_a_goal = 100'000;  // But each gets this much.
constexpr double work_without_lemmas = 4e6;             // The first try at a liveness claim takes this much at most.
constexpr std::int64_t work_of_a_check = 20'000'000;    // An obligation of a finished proof may take this much.
constexpr int reach_of_keys = 1;                        // Inductions on keys are tried up to this reach of the instances.
constexpr int reach_of_invariants = 1;                  // Invariants and the gains of rounds are tried at this one.
constexpr int reach_of_facts = 2;                       // Other facts are tried up to this one, and the claim itself at each.
constexpr std::size_t keys_at_once = 2;                 // This many keys are tried side by side.
constexpr std::int64_t most_rounds = 3;                 // A bound may need this many rounds beyond its lemmas.
constexpr std::size_t most_cases = 16;                  // The prefixes are split into up to this many cases.
constexpr std::size_t most_promised_moments = 6;        // Liveness lemmas add up to this many moments to a question.
constexpr std::size_t most_shown_processes = 5;         // The step that defeats a proof shows up to this many processes.

// Stored proofs find their facts among the candidates, so these two must never be lowered.
constexpr std::size_t most_candidates = 2'000;          // There are up to this many candidate facts.
constexpr std::size_t most_visited_parts = 20'000;      // They come from up to this many parts of expressions.

}  // namespace settle::logic::theorem_tuning

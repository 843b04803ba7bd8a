#include "checker/proof/sat/solver.h"

#include <algorithm>
#include <cadical.hpp>
#include <cassert>
#include <cstdlib>
#include <exception>
#include <new>
#include <tuple>
#include <utility>

#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

constexpr int cadical_satisfiable = 10;
constexpr int cadical_unsatisfiable = 20;

std::int64_t work_of_a_conflict(int variables) {
  return proof_tuning::work_of_a_conflict + variables / 400;
}
std::int64_t work_of_a_call(int variables) {
  return proof_tuning::work_of_a_call + variables / 200;
}
std::int64_t work_of_a_solution(int variables) { return variables / 4; }

// CaDiCaL's `reserve` is called `resize` from version 2.2.
template <class Cadical>
void declare_variables(Cadical& cadical, int count) {
  if constexpr (requires { cadical.resize(count); }) {
    cadical.resize(count);
  } else {
    cadical.reserve(count);
  }
}

}  // namespace

Literals negated(Literals literals) {
  for (Literal& literal : literals) literal = !literal;
  return literals;
}

// CaDiCaL tells of each clause that it learns, which is how conflicts are counted.
class Solver::Library : CaDiCaL::Terminator, CaDiCaL::Learner {
 public:
  explicit Library(const Context& context) : context_(context) {
    use([&](CaDiCaL::Solver& cadical) {
      cadical.set("quiet", 1);
      cadical.set("phase", 0);   // so that few actors move in a solution
      cadical.set("factor", 0);  // from version 2.2, it could take the numbers of our variables
      cadical.connect_terminator(this);
      cadical.connect_learner(this);
    });
  }

  // Memory that is refused in the middle of a call leaves the library in a state in which even its
  // destructor may crash. So it is then left as it is, and each later call is refused too.
  template <class Call>
  void use(const Call& call) {
    if (!cadical_) throw std::bad_alloc();
    try {
      call(*cadical_);
    } catch (const std::bad_alloc&) {
      std::ignore = cadical_.release();
      throw;
    }
  }

  // The library's answer, and the number of conflicts.
  std::pair<int, std::int64_t> solve(std::int64_t most_conflicts) {
    conflicts_ = 0;
    int status = 0;
    use([&](CaDiCaL::Solver& cadical) {
      cadical.limit("conflicts", static_cast<int>(std::min<std::int64_t>(most_conflicts, 1 << 30)));
      status = cadical.solve();
    });
    if (stop_) std::rethrow_exception(std::exchange(stop_, nullptr));
    return {status, conflicts_};
  }

 private:
  // No exception may pass through the library.
  bool terminate() override {
    try {
      context_.poll();
    } catch (...) {
      stop_ = std::current_exception();
    }
    return stop_ != nullptr;
  }
  bool learning(int /*size*/) override {
    ++conflicts_;
    return false;
  }
  void learn(int /*literal*/) override {}

  const Context& context_;
  std::unique_ptr<CaDiCaL::Solver> cadical_ = std::make_unique<CaDiCaL::Solver>();
  std::exception_ptr stop_;
  std::int64_t conflicts_ = 0;
};

Solver::Solver(Budget& budget, Questions questions)
    : budget_(budget),
      questions_(questions),
      library_(std::make_unique<Library>(budget.context())) {
  library_->use([&](CaDiCaL::Solver& cadical) {
    if (questions == Questions::easy) cadical.set("inprocessing", 0);
    if (questions == Questions::many) cadical.set("lucky", 0);
    cadical.add(static_cast<int>(fresh()));  // true_literal
    cadical.add(0);
  });
}

Solver::~Solver() = default;

Literal Solver::fresh() { return Literal{++variables_}; }

void Solver::add(const Literals& clause) {
  if (std::ranges::find(clause, true_literal) != clause.end()) return;
  budget_.spend(proof_tuning::work_of_a_clause + std::ssize(clause) / 8);
  library_->use([&](CaDiCaL::Solver& cadical) {
    for (const Literal literal : clause) {
      assert(literal != Literal{0} && std::abs(static_cast<int>(literal)) <= variables_);
      if (literal != false_literal) cadical.add(static_cast<int>(literal));
    }
    cadical.add(0);
  });
}

Answer Solver::solve(const Literals& assumptions, std::int64_t most_work) {
  assumed_false_ = std::ranges::find(assumptions, false_literal) != assumptions.end();
  if (assumed_false_) return Answer::unsatisfiable;
  budget_.spend(work_of_a_call(variables_));
  library_->use([&](CaDiCaL::Solver& cadical) {
    declare_variables(cadical, variables_);
    for (const Literal literal : assumptions) cadical.assume(static_cast<int>(literal));
  });
  const std::int64_t each = work_of_a_conflict(variables_);
  const auto [status, conflicts] = library_->solve(1 + std::min(most_work, budget_.left()) / each);
  budget_.record(conflicts * each);
  if (status == cadical_unsatisfiable) return Answer::unsatisfiable;
  if (status != cadical_satisfiable) return Answer::open;
  budget_.record(work_of_a_solution(variables_) / (questions_ == Questions::easy ? 3 : 1));
  solution_.resize(variables_ + 1);
  library_->use([&](CaDiCaL::Solver& cadical) {
    for (int variable = 1; variable <= variables_; ++variable)
      solution_[variable] = cadical.val(variable) > 0;
  });
  assert(std::ranges::all_of(assumptions, [&](Literal literal) { return value(literal); }));
  return Answer::satisfiable;
}

Answer Solver::solve_with(Literals clause, Literals assumptions, std::int64_t most_work) {
  add({!passing_clause_});
  passing_clause_ = fresh();
  clause.push_back(!passing_clause_);
  add(clause);
  assumptions.insert(assumptions.begin(), passing_clause_);
  return solve(assumptions, most_work);
}

bool Solver::needed(Literal assumption) {
  if (assumed_false_ || assumption == true_literal) return assumption == false_literal;
  bool has_failed = false;
  library_->use(
      [&](CaDiCaL::Solver& cadical) { has_failed = cadical.failed(static_cast<int>(assumption)); });
  return has_failed;
}

bool Solver::value(Literal literal) const {
  const int code = static_cast<int>(literal);
  return solution_.at(std::abs(code)) == (code > 0);
}

}  // namespace settle::sat

// From the syntax tree to terms, by running it on symbolic values.
//
// Quantifiers unroll over the fixed graph, definitions are inlined, and both branches of a
// condition are joined by a choice. Beside each value, `erroneous_` gathers where the plain
// evaluator would have raised an error.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include <memory>
#include <optional>
#include <set>
#include "core/model/compiler.h"
#include "core/model/lowering/symbolic.h"
#include "core/semantics/instance.h"

namespace settle {

// It is of no further use once it has thrown.
class Lowering {
 public:
  // The most ways in which the picks and coins of one action may fall.
  static constexpr std::uint64_t max_outcomes = 1 << 16;

  Lowering(const Instance& instance, Terms& terms, std::optional<SolverForm> form = std::nullopt);

  Predicate predicate(const Expr& expr, std::span<const Value> frame);
  Behavior behavior(Process p, bool application);
  Term queue_after_step(const SharedChannel& channel);  // channels.cpp
  // From now on, a quantifier over processes evaluates all its elements. `found` is told where each
  // has an evaluation error, and where another order of the ids could avoid that error.
  using OrderDependence = std::function<void(Term erroneous, Term avoidable)>;
  void report_order_dependence(OrderDependence found) { order_dependence_ = std::move(found); }

 private:
  using Frame = std::vector<Symbolic>;
  using Fraction = Behavior::Fraction;

  // A value, and where computing it is an error.
  struct Result {
    Symbolic value;
    Term erroneous = false_term;
  };
  // A place in an action where the daemon or a coin picks one of several ways.
  struct Fork {
    Term input{};
    bool coin = false;
    Term allowed{};  // these two read the input
    Fraction probability;
    bool is_open = false;
    Term asked{};  // by an open one: see Behavior::open_picks
  };
  struct Written {
    Symbolic value;
    Term happens = false_term;
    Term digit = false_term;
  };
  // Who evaluates, and which configuration is seen.
  struct View {
    Process actor = no_process;  // none in a specification
    bool after_step = false;
    std::map<int, Written> written;
    std::unordered_map<std::vector<std::int64_t>, Result, WordsHash> calls;
    std::optional<Process> partner;  // in an interaction
  };
  // For one actor: where each of its actions is enabled, with priorities.
  struct Guards {
    std::map<int, Term> enabled;
    Term any = false_term;  // an idle meeting does not count
    Term erroneous = false_term;
  };

  // expressions.cpp
  Symbolic lower(const Expr& expr, Frame& frame);
  Symbolic lower_kind(const Expr& expr, Frame& frame);
  Symbolic defined(const Expr& expr, Frame& frame);  // none is an error
  Term number(const Expr& expr, Frame& frame) { return defined(expr, frame).number; }
  Symbolic call(const Expr& expr, Frame& frame, bool as_fraction);
  Symbolic entry_of_hole(const Expr& call, Frame& frame);
  Term comparison(const Expr& expr, Frame& frame);
  Symbolic arithmetic(const Expr& expr, Frame& frame);
  Term checked(Op op, Term a, Term b);
  Symbolic collection(const Expr& expr, Frame& frame);
  Symbolic quantifier(const Expr& expr, Frame& frame);
  Symbolic in_any_order(const Expr& quantifier, const Symbolic& set, Frame& frame);
  Symbolic extreme(const Symbolic& set, bool greatest);
  Symbolic sorted(const Expr& collection, Frame& frame);
  Symbolic or_default(const Symbolic& value, Term is_missing, const Expr& otherwise, Frame& frame);
  Symbolic fraction(const Expr& expr, Frame& frame);  // a pair: numerator, denominator
  Symbolic fraction_kind(const Expr& expr, Frame& frame);

  // state.cpp
  Term digit(int cell, bool after_step);
  Symbolic read(int cell);
  Symbolic read_as_shown(int cell);
  std::vector<std::pair<Value, Term>> cases(const Symbolic& value, bool is_process);
  std::vector<std::pair<int, Term>> locate(const Expr& place, Frame& frame, bool to_write);
  Term first_value(const Expr& expr, Frame& frame);
  Symbolic graph_function(const Expr& expr, Frame& frame);
  Symbolic deliverable(const Expr& channel, Frame& frame);
  Term named_move(const Expr& expr, Process p, const Frame& arguments);
  Term observation(const Expr& expr, Frame& frame);
  Term temporal(const Expr& expr, Frame& frame);
  Term in_this_view(Term term);
  const Guards& guards(Process p, bool application);

  // faults.cpp
  Term is_faulty(Process p);
  Term fault_state(const Expr& expr, Frame& frame);
  Symbolic before_the_fault(const Expr& expr, Frame& frame);

  // statements.cpp
  void run(const Block& block, Frame& frame, Term reached);
  void run(const Statement& statement, Frame& frame, Term reached);
  void branch(const Statement& statement, Term condition, Frame& frame, Term reached);
  Symbolic pick(const Statement& statement, Frame& frame, Term reached);
  std::optional<Symbolic> open_pick(const Symbolic& set);
  Term fork(std::int64_t ways, const Span& span);
  std::uint64_t ways_so_far() const;
  bool reads(std::span<const Term> roots, bool Fork::* kind) const;
  std::vector<Term> terms_without_open_picks(int action) const;
  void run_action(int action, const Block& body, Frame& frame);
  Term write(int cell, const Symbolic& value, Term here);
  void add_alternatives(int action, const Block& body, Frame& frame, Term enabled,
                        Behavior& behavior);
  Term can_send(const Expr& expr, Frame& frame);

  void error_where(Term where) { erroneous_ = t_.either(erroneous_, where); }
  // Runs `work`, whose errors count only where `condition` holds. Skips it if that is nowhere.
  void where(Term condition, const std::function<void()>& work);
  // Runs `work` apart from the errors gathered so far, and returns its own.
  Term errors_of(const std::function<void()>& work);
  // Runs `work` in a fresh view.
  void as(Process actor, bool after_step, const std::function<void()>& work);

  const Instance& instance_;
  const Protocol& protocol_;
  Terms& t_;
  std::optional<SolverForm> form_;
  Algebra algebra_;
  View view_;
  Term erroneous_ = false_term;
  // Of the action under way: its forks, where a full channel has blocked it, how many messages it
  // has sent, the assignments that update a global, and by cell where one of them changes it.
  std::vector<Fork> forks_;
  Term blocked_ = false_term;
  Term messages_ = false_term;
  const std::set<const Expr*>* updating_ = nullptr;
  std::map<int, Term> updates_;
  bool may_leave_picks_open_ = false;
  int picker_ = 0;  // a number for the actor, since each has open picks of its own
  std::map<int, std::int64_t> open_calls_;  // of the recursive definitions that have any
  std::uint64_t work_ = 0;
  int depth_ = 0;
  std::unordered_map<int, Symbolic> decoded_;
  std::map<std::pair<Process, bool>, Guards> guards_;
  OrderDependence order_dependence_;
  std::vector<std::unique_ptr<Lowering>> pasts_;  // one for each of the instance's
  // If this is one of those: the value of a cell of its own instance.
  std::function<Symbolic(int cell)> read_copy_;
  Lowering* present_ = nullptr;  // which knows the faulty processes, if they count
};

}  // namespace settle

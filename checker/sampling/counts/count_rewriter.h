// Rewrites what a protocol says about the members of a population to what it says about the number
// of members in each state.
//
// Members with one state are alike. So under k members that are bound already, a quantifier needs
// only k + 1 *copies* of each state: k that are single members, and one that stands for the rest. A
// member becomes the integer copy * states + state, and V the set of the copies that exist. A count
// or a sum weighs each copy. That is exact as long as members are only compared for equality, and
// their sets are only quantified over, counted, compared and combined. All else is refused.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "core/semantics/rewrite/tree_builder.h"

namespace settle::sampling {

// These throw Unsupported, with the place of what counts cannot express.
[[noreturn]] void refuse_on_counts(const char* what, const Span& span);
// The expression may speak of the members in its frame and of n, but of no other member.
void expect_no_other_members(const Protocol& protocol, const ExprPtr& expr);
bool speaks_of_other_members(const Protocol& protocol, const Expr& expr);

class CountRewriter {
 public:
  // What the members are. Without an instance they have one state, and no variable can be read.
  struct States {
    std::vector<ExprPtr> counts;  // of each state
    const Instance* instance = nullptr;
    const std::vector<Configuration>* values = nullptr;  // by state, for the cells of process 0
    ExprPtr terminal;
  };

  // New definitions go to `target`, which has the parameters and the enums of the source.
  CountRewriter(const Protocol& source, Protocol& target, States states)
      : source_(source), target_(target), states_(std::move(states)) {}

  // The frame has so many values, and no member. Throws Unsupported.
  ExprPtr rewrite(const ExprPtr& expr, std::size_t frame = 0);

 private:
  struct Frame {
    Frame with(bool member) const;

    std::vector<bool> is_member;  // by local
    int bound = 0;                // how many copies of a state may be in use
  };

  static bool is_member(const Expr& expr, const Frame& frame);
  static Frame frame_of_call(const Expr& call, const Frame& frame);
  bool is_set_of_members(const Expr& expr, const Frame& frame) const;

  ExprPtr value(const ExprPtr& expr, const Frame& frame);
  ExprPtr member(const ExprPtr& expr, const Frame& frame) const;
  ExprPtr members(const ExprPtr& expr, const Frame& frame);
  ExprPtr comparison(const ExprPtr& expr, const Frame& frame);
  ExprPtr quantifier(const ExprPtr& expr, const Frame& frame);
  ExprPtr call(const Expr& expr, const Frame& frame, bool gives_members);
  int define(const Definition& definition, const Frame& frame, bool gives_members);
  ExprPtr field(const Expr& expr, const Frame& frame);
  ExprPtr enabled(const Expr& expr, const Frame& frame);
  ExprPtr graph_function(const ExprPtr& expr, const Frame& frame);

  ExprPtr all_members(const Frame& frame, const Span& span);
  ExprPtr others_than(const ExprPtr& one, const Frame& frame);
  ExprPtr weight_of_next_local(const Frame& frame, const Span& span);
  ExprPtr count_like(const ExprPtr& one);
  ExprPtr by_state(int cell, const ExprPtr& one);

  const Protocol& source_;
  Protocol& target_;
  States states_;
  // These give positions among the definitions of the target.
  std::map<std::tuple<const Expr*, std::vector<bool>, int>, int> bodies_;
  std::map<int, int> tables_;  // by cell
  std::map<int, int> sets_;    // by Frame::bound
};

}  // namespace settle::sampling

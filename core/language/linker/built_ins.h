// The names that need no declaration.
#pragma once

#include <span>
#include <string_view>

#include "core/language/syntax.h"

namespace settle {

struct BuiltIn {
  std::string_view name;
  int arity = 0;
  std::string_view usage;
  ExprKind kind = ExprKind::none;
  GraphFunction function = GraphFunction::size;  // if `kind` is graph
  // Any declaration of the name hides it, in every file. It is newer than some files that use it.
  bool yields = false;
};

// A name has one entry for each number of arguments that it takes.
inline std::span<const BuiltIn> built_ins() {
  using enum ExprKind;
  using G = GraphFunction;
  static constexpr BuiltIn table[] = {
      {"true", 0, "true", boolean},
      {"false", 0, "false", boolean},
      {"none", 0, "none", none},
      {"bool", 0, "bool", set},
      {"n", 0, "n", graph, G::size},
      {"m", 0, "m", graph, G::links, /*yields=*/true},
      {"V", 0, "V", graph, G::processes},
      {"process", 0, "process", graph, G::processes},
      {"neighbor", 0, "neighbor", graph, G::neighbors},
      {"root", 0, "root", graph, G::root},
      {"max_degree", 0, "max_degree", graph, G::max_degree},
      {"diameter", 0, "diameter", graph, G::diameter},
      {"index", 1, "index(p)", graph, G::index},
      {"id", 1, "id(p)", graph, G::id},
      {"N", 1, "N(p)", graph, G::neighbors},
      {"degree", 1, "degree(p)", graph, G::degree},
      {"pred", 1, "pred(p)", graph, G::pred},
      {"succ", 1, "succ(p)", graph, G::succ},
      {"distance", 2, "distance(p, q)", graph, G::distance},
      {"port", 2, "port(p, q)", graph, G::port},
      {"at_port", 2, "at_port(p, i)", graph, G::at_port},
      {"weight", 2, "weight(p, q)", graph, G::weight},
      {"parent", 1, "parent(p)", graph, G::parent, /*yields=*/true},
      {"children", 1, "children(p)", graph, G::children, /*yields=*/true},
      {"height", 1, "height(p)", graph, G::height, /*yields=*/true},
      {"abs", 1, "abs(a)", absolute},
      {"min", 1, "min(S)", least},
      {"min", 2, "min(a, b)", smaller},
      {"max", 1, "max(S)", greatest},
      {"max", 2, "max(a, b)", larger},
      {"log2", 1, "log2(a)", logarithm, {}, /*yields=*/true},
      {"floor", 1, "floor(a)", round_down, {}, /*yields=*/true},
      {"ceil", 1, "ceil(a)", round_up, {}, /*yields=*/true},
      {"size", 1, "size(S)", size},
      {"subsets", 1, "subsets(S)", subsets},
      {"take", 2, "take(L, k)", take},
      {"drop", 2, "drop(L, k)", drop},
      {"sorted", 1, "sorted(L)", sorted, {}, /*yields=*/true},
      {"reversed", 1, "reversed(L)", reversed, {}, /*yields=*/true},
      {"terminal", 0, "terminal", terminal},
      {"legitimate", 0, "legitimate", legitimate},
      {"next", 1, "next(E)", next},
      {"enabled", 1, "enabled(q)", enabled},
      {"enabled", 2, "enabled(q, Action)", enabled},
      {"moved", 1, "moved(q)", moved},
      {"moved", 2, "moved(q, Action)", moved},
      {"faulty", 1, "faulty(q)", faulty},
      {"crashed", 1, "crashed(q)", crashed},
      {"before", 1, "before(E)", before},
  };
  return table;
}

}  // namespace settle

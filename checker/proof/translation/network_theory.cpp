#include "checker/proof/translation/network_theory.h"

#include <utility>

#include "checker/proof/translation/arithmetic.h"
#include "core/locality/footprint.h"

namespace settle::logic {
namespace {

Formula is_below(Formula number, Formula end) { return 0 <= number && number < end; }

}  // namespace

NetworkTheory::NetworkTheory(Formulas& formulas, const Protocol& protocol, int max_degree)
    : formulas_(formulas),
      is_ring_(has_topology(protocol, Topology::ring)),
      is_path_(has_topology(protocol, Topology::path)),
      is_tree_(is_path_ || has_topology(protocol, Topology::tree)),
      max_degree_(max_degree) {}

Formula NetworkTheory::function(const char* name, Sort range, const Terms& arguments,
                                Statement cheap, Statement costly) {
  return formulas_.apply(name, range, arguments, [&](Function& declared) {
    if (cheap) declared.axioms.push_back({std::move(cheap), /*is_cheap=*/true});
    if (costly) declared.axioms.push_back({std::move(costly)});
  });
}

Formula NetworkTheory::size() {
  return function("n", Sort::integer, {}, [this](const Terms&) {
    return 2 <= size() && implies(inputs_are_small(formulas_), is_within_bits(size(), 20));
  });
}

Formula NetworkTheory::links() {
  return function("m", Sort::integer, {}, [this](const Terms&) {
    Formula known = size() + -1 <= links() && max_degree() <= links() &&
                    implies(inputs_are_small(formulas_), is_within_bits(links(), 24));
    if (is_tree_) known = known && links() < size();
    if (is_ring_) known = known && equals(links(), choice(size() <= 2, size() + -1, size()));
    return known;
  });
}

Formula NetworkTheory::diameter() {
  return function("diameter", Sort::integer, {}, [this](const Terms&) {
    if (is_ring_) return equals(diameter(), size() / 2);
    return is_path_ ? equals(diameter() + 1, size()) : 1 <= diameter() && diameter() < size();
  });
}

Formula NetworkTheory::max_degree() {
  return function("max_degree", Sort::integer, {}, [this](const Terms&) {
    Formula known =
        1 <= max_degree() && max_degree() < size() && implies(3 <= size(), 2 <= max_degree());
    if (is_ring_ || is_path_) known = known && max_degree() <= 2;
    return max_degree_ > 0 ? known && max_degree() <= max_degree_ : known;
  });
}

Formula NetworkTheory::root() { return formulas_.apply("root", Sort::process); }

Formula NetworkTheory::adjacent(Formula p, Formula q) {
  if (p == q) return formulas_.boolean(false);
  return function("adjacent", Sort::boolean, {p, q}, [this](const Terms& x) {
    const Formula is_link = adjacent(x[0], x[1]);
    Formula known = equals(is_link, adjacent(x[1], x[0])) && implies(is_link, !equals(x[0], x[1]));
    if (is_ring_ || is_path_)
      known = known && equals(is_link, equals(along(x[0], true), scalar(x[1])) ||
                                           equals(along(x[0], false), scalar(x[1])));
    if (is_tree_) known = known && equals(is_link, is_child(x[0], x[1]) || is_child(x[1], x[0]));
    return known;
  });
}

Symbolic NetworkTheory::processes() {
  return set_where(Sort::process, size(), [&](Formula) { return formulas_.boolean(true); });
}

Symbolic NetworkTheory::neighbors(Formula p) {
  return set_where(Sort::process, degree(p), [&](Formula q) { return adjacent(p, q); });
}

Formula NetworkTheory::nobody_is_alone() {
  const Formula p = formulas_.variable(Sort::process);
  const Formula q = formulas_.variable(Sort::process);
  return formulas_.forall(p, adjacent(p, formulas_.such_that("some neighbour", q, adjacent(p, q))));
}

Formula NetworkTheory::degree(Formula p) {
  return function(
      "degree", Sort::integer, {p},
      [this](const Terms& x) {
        const Formula known = 1 <= degree(x[0]) && degree(x[0]) <= max_degree();
        return is_ring_ ? known && equals(degree(x[0]), max_degree()) : known;
      },
      [this](const Terms& x) { return equals(degree(x[0]), size_of(neighbors(x[0]))); });
}

// Across a link the distance changes by one at most, and from each process a link leads nearer.
Formula NetworkTheory::distance(Formula source, Formula p) {
  return function(
      "distance", Sort::integer, {source, p},
      [this](const Terms& x) {
        const Formula d = distance(x[0], x[1]);
        return 0 <= d && d <= diameter() && equals(d <= 0, equals(x[0], x[1]));
      },
      [this](const Terms& x) {
        const Formula d = distance(x[0], x[1]);
        const Formula nearer = towards(x[0], x[1]);
        return equals(equals(d, 1), adjacent(x[0], x[1])) &&
               implies(1 <= d, adjacent(x[1], nearer) && equals(distance(x[0], nearer) + 1, d)) &&
               for_all(neighbors(x[1]), [&](const Symbolic& q) {
                 return distance(x[0], q.term) <= d + 1 && d <= distance(x[0], q.term) + 1;
               });
      });
}

Formula NetworkTheory::towards(Formula source, Formula p) {
  return formulas_.apply("towards", Sort::process, {source, p});
}

// On a tree, only one neighbour is nearer to the root.
Formula NetworkTheory::is_child(Formula q, Formula of) {
  return equals(towards(root(), q), of) && equals(distance(root(), q), distance(root(), of) + 1);
}

Formula NetworkTheory::height(Formula p) {
  return function(
      "height", Sort::integer, {p},
      [this](const Terms& x) {
        return 0 <= height(x[0]) && height(x[0]) + distance(root(), x[0]) <= height(root()) &&
               1 <= height(root()) && height(root()) <= diameter();
      },
      [this](const Terms& x) {
        const Formula own = height(x[0]);
        const Formula tallest = formulas_.apply("tallest child", Sort::process, {x[0]});
        return implies(1 <= own, adjacent(x[0], tallest) && is_child(tallest, x[0]) &&
                                     equals(height(tallest) + 1, own)) &&
               for_all(neighbors(x[0]), [&](const Symbolic& q) {
                 return choice(is_child(q.term, x[0]), height(q.term) < own, own < height(q.term));
               });
      });
}

Formula NetworkTheory::index(Formula p) {
  return function("index", Sort::integer, {p}, [this](const Terms& x) {
    return is_below(index(x[0]), size()) && equals(process_with("index", index(x[0])), x[0]);
  });
}

Formula NetworkTheory::process_at(Formula index) {
  return function("V", Sort::process, {index}, {}, [this](const Terms& x) {
    return implies(is_below(x[0], size()), equals(this->index(process_at(x[0])), x[0]));
  });
}

Formula NetworkTheory::port(Formula p, Formula q) {
  return function("port", Sort::integer, {p, q}, [this](const Terms& x) {
    const Formula own = port(x[0], x[1]);
    return implies(adjacent(x[0], x[1]),
                   is_below(own, degree(x[0])) && equals(at_port(x[0], own), x[1]));
  });
}

Formula NetworkTheory::at_port(Formula p, Formula port) {
  return function("at_port", Sort::process, {p, port}, {}, [this](const Terms& x) {
    const Formula q = at_port(x[0], x[1]);
    return implies(is_below(x[1], degree(x[0])),
                   adjacent(x[0], q) && equals(this->port(x[0], q), x[1]));
  });
}

Formula NetworkTheory::weight(Formula p, Formula q) {
  return function("weight", Sort::integer, {p, q}, [this](const Terms& x) {
    return equals(weight(x[0], x[1]), weight(x[1], x[0])) && is_small_input(weight(x[0], x[1]));
  });
}

Formula NetworkTheory::position(Formula p) {
  return function(
      "position", Sort::integer, {p},
      [this](const Terms& x) {
        const Formula own = position(x[0]);
        const Formula is_first = is_ring_ ? equals(x[0], root()) : along(x[0], false).is_none;
        return is_below(own, size()) && equals(process_with("position", own), x[0]) &&
               equals(own <= 0, is_first);
      },
      [this](const Terms& x) {
        const Formula own = position(x[0]);
        const Symbolic next = along(x[0], true);
        const Formula is_last = is_ring_ ? equals(next.term, root()) : next.is_none;
        return equals(equals(own + 1, size()), is_last) &&
               (is_last || equals(position(next.term), own + 1)) &&
               (own <= 0 || equals(position(along(x[0], false).term) + 1, own));
      });
}

Symbolic NetworkTheory::along(Formula p, bool forwards) {
  Symbolic next = scalar(
      function(forwards ? "succ" : "pred", Sort::process, {p}, {}, [=, this](const Terms& x) {
        const Symbolic there = along(x[0], forwards);
        const Symbolic other = along(x[0], !forwards);
        const Formula is_sole = is_ring_ ? size() <= 2 : formulas_.boolean(false);
        return equals(equals(there, other), is_sole) &&
               (there.is_none ||
                (equals(along(there.term, !forwards), scalar(x[0])) && adjacent(x[0], there.term)));
      }));
  if (!is_ring_)
    next.is_none = formulas_.apply(forwards ? "is last" : "is first", Sort::boolean, {p});
  return next;
}

NetworkTheory::Application NetworkTheory::apply(GraphFunction function, const Terms& arguments) {
  const Formula p = arguments.empty() ? Formula() : arguments.front();
  const Formula q = arguments.empty() ? Formula() : arguments.back();
  const auto total = [&](Formula term) {
    return Application{scalar(term), formulas_.boolean(true)};
  };
  switch (function) {
    case GraphFunction::size:
      return total(size());
    case GraphFunction::links:
      return total(links());
    case GraphFunction::processes:
      return {processes(), formulas_.boolean(true)};
    case GraphFunction::process_at:
      return {scalar(process_at(p)), is_below(p, size())};
    case GraphFunction::index:
      return total(index(p));
    case GraphFunction::id:
      return total(id_of(p));
    case GraphFunction::root:
      return total(root());
    case GraphFunction::neighbors:
      return {neighbors(p), formulas_.boolean(true)};
    case GraphFunction::degree:
      return total(degree(p));
    case GraphFunction::max_degree:
      return total(max_degree());
    case GraphFunction::diameter:
      return total(diameter());
    case GraphFunction::distance:  // the source is the end that is fixed, if one is
      return total(q->has_variables || q->has_subject ? distance(p, q) : distance(q, p));
    case GraphFunction::pred:
    case GraphFunction::succ:
      if (!is_ring_ && !is_path_)
        throw Untranslatable{"`pred` and `succ` without `topology ring` or `path`"};
      return {along(p, function == GraphFunction::succ), formulas_.boolean(true)};
    case GraphFunction::port:
      return {scalar(port(p, q)), adjacent(p, q)};
    case GraphFunction::at_port:
      return {scalar(at_port(p, q)), is_below(q, degree(p))};
    case GraphFunction::weight:
      return {scalar(weight(p, q)), adjacent(p, q)};
    case GraphFunction::parent: {
      Application above = total(towards(root(), p));
      above.value.is_none = distance(root(), p) <= 0;
      return above;
    }
    case GraphFunction::children:
      return {filter(neighbors(p), [&](const Symbolic& child) { return is_child(child.term, p); }),
              formulas_.boolean(true)};
    case GraphFunction::height:
      break;
  }
  return total(height(p));
}

}  // namespace settle::logic

#include "checker/exhaustion/space/indexed_space.h"

#include <unordered_map>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// Writes the configurations of a diagram as bits, from the node `first` to the node `end`. A
// subdiagram that comes again at the same level is copied from where it was first written.
struct BitWriter {
  void write(Diagram diagram, int level, Node begin, Node length) {
    const Node from = std::max(begin, first);
    const Node to = std::min(begin + length, end);
    if (diagrams.level(diagram) == Diagrams::leaf_level) {
      if (diagrams.value(diagram) != 0) set.fill(from, to - from);
      return;
    }
    // A copy reads up to a word past its source, and another thread writes the words from `end` on.
    if (length >= tuning::least_copied_bits && begin >= first && begin + length + 64 <= end) {
      const auto [earlier, added] = written.try_emplace(Node{diagram} << 32 | level, begin);
      if (!added) return set.repeat(begin, length, earlier->second);
    }
    const Node stride = indexing.at_level(level).stride;
    for (Node digit = from == begin ? 0 : (from - begin) / stride; begin + digit * stride < to;
         ++digit)
      write(diagrams.child(diagram, level, digit), level + 1, begin + digit * stride, stride);
  }

  const Diagrams& diagrams;
  const Indexing& indexing;
  NodeSet& set;
  Node first, end;
  std::unordered_map<Node, Node> written;
};

}  // namespace

IndexedSpace::IndexedSpace(const SpaceBasis& basis, Diagrams* diagrams)
    : Space(basis), diagrams_(diagrams) {
  if (diagrams != nullptr) chunks_ = Chunks::of(indexing());
}

Node IndexedSpace::locate(const Digits& digits) const {
  Node node = 0;
  indexing().pack(digits, &node);
  return node;
}

// The nodes ascend, and mostly by 1.
Space::ColumnReader IndexedSpace::columns_of(std::span<const Node> nodes) const {
  thread_local std::span<const Node> batch;
  batch = nodes;
  return [this](int cell, std::int64_t* digits) {
    const Indexing::Place& place = indexing()[cell];
    Node digit = 0;
    Node end = 0;  // of the run of nodes with that digit
    for (const Node node : batch) {
      if (node == end && end != 0) {
        digit = digit + 1 == place.size ? 0 : digit + 1;
        end += place.stride;
      } else if (node >= end) {
        digit = node / place.stride % place.size;
        end = (node / place.stride + 1) * place.stride;
      }
      *digits++ = static_cast<std::int64_t>(digit);
    }
  };
}

NodeSet IndexedSpace::select_below(Term condition, Node end) {
  int splits = tuning::predicate_splits;
  context().begin_pass("predicates", 0);
  return select_below(condition, end, splits);
}

// A condition whose diagram is too large is put together from its parts, up to `splits` times.
NodeSet IndexedSpace::select_below(Term condition, Node end, int& splits) {
  context().poll();
  if (condition == false_term) return NodeSet(end, &context());
  if (condition == true_term) return NodeSet::all(end, &context());
  if (const auto built = diagrams_ != nullptr ? diagrams_->build({&condition, 1}) : std::nullopt) {
    NodeSet set(end, &context());
    set.for_each_run([&](Node first_word, Node end_word) {
      BitWriter writer{*diagrams_, indexing(), set, 64 * first_word, std::min(64 * end_word, end)};
      if (writer.first < end) writer.write(built->front(), 0, 0, size());
    });
    return set;
  }
  // Evaluating a short condition at every node is cheaper than trying the diagrams of its parts.
  const bool is_long = model().terms().subterms({&condition, 1}).size() > tuning::unsplit_terms;
  if (const TermNode node = model().terms()[condition];
      diagrams_ != nullptr && is_long && splits-- > 0) {
    if (node.op == Op::equal && node.b == false_term) return ~select_below(node.a, end, splits);
    if (node.op == Op::both || node.op == Op::either) {
      NodeSet set = select_below(node.a, end, splits);
      const NodeSet other = select_below(node.b, end, splits);
      return node.op == Op::both ? std::move(set) & other : std::move(set) | other;
    }
  }
  return select_node_by_node(condition, NodeSet::all(end));
}

NodeFunction IndexedSpace::classes(std::span<const Term> terms, const MemberVisit& found) {
  std::optional<Classifier> built =
      chunks_ ? Classifier::build(*diagrams_, indexing(), *chunks_, terms, found) : std::nullopt;
  if (!built) return {};
  return [this, classifier = std::make_shared<Classifier>(*std::move(built))](Node node) {
    Chunks::Split split;
    chunks_->split(node, split);
    return classifier->classify(split);
  };
}

// Empty if the table would be too large.
NodeFunction IndexedSpace::tabled(Term term) {
  const Routine routine(model().terms(), {&term, 1});
  Table values;
  const NodeFunction class_of =
      classes({&term, 1}, [&](const Digits& member) { values.push_back(routine.run(member)[0]); });
  if (!class_of) return {};
  return [values, class_of](Node node) { return values[class_of(node)]; };
}

NodeFunction IndexedSpace::function_of(Term term) {
  if (NodeFunction whole = tabled(term)) return whole;
  if (!chunks_) return Space::function_of(term);

  // Its operands may have tables, as the terms of a count or a sum do.
  const Terms& terms = model().terms();
  std::vector<Term> parts{term};
  for (std::size_t i = 0; i < parts.size() && parts.size() <= tuning::most_tabled_parts;) {
    const TermNode node = terms[parts[i]];
    if (node.op == Op::input || (parts[i] != term && diagrams_->build({&parts[i], 1}))) {
      ++i;
      continue;
    }
    parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(i));
    for (const Term operand : {node.a, node.b, node.c}) {
      if (!terms.is_constant(operand) && std::count(parts.begin(), parts.end(), operand) == 0)
        parts.push_back(operand);
    }
  }
  if (parts.size() > tuning::most_tabled_parts) return Space::function_of(term);
  std::vector<NodeFunction> functions;
  for (const Term part : parts) {
    functions.push_back(tabled(part));
    if (!functions.back()) return Space::function_of(term);
  }
  return [functions, joint = Routine(terms, {&term, 1}, parts),
          values = Table(parts.size())](Node node) mutable {
    for (std::size_t i = 0; i < functions.size(); ++i) values[i] = functions[i](node);
    return joint.run(values).front();
  };
}

const MoveTable& IndexedSpace::table_of(int actor) {
  const auto [entry, added] = tables_.try_emplace(actor);
  MoveTable& table = entry->second;
  if (!added || !chunks_) return table;
  context().begin_pass("tables", 0);
  // A delta depends on the old digit of each cell that is written.
  const Behavior& behavior = model().actors()[actor].behavior;
  std::vector<Term> terms = behavior.all_terms();
  for (const Behavior::Write& write : behavior.all_writes()) {
    terms.push_back(model().terms().choose(write.happens, model().digit(write.cell), false_term));
  }
  table.classifier =
      Classifier::build(*diagrams_, indexing(), *chunks_, terms,
                        [&](const Digits& member) { table.members.push_back(member); });
  if (!table.classifier) table.members.clear();
  context().poll();
  return table;
}

Graph IndexedSpace::graph(const StepRules& rules) {
  MarkLayout marks = layout(rules);
  std::vector<const MoveTable*> tables;
  for (const int actor : marks.actors()) tables.push_back(&table_of(actor));
  return table_graph(std::move(marks), indexing(), chunks_.value_or(Chunks()), tables);
}

}  // namespace settle::engine

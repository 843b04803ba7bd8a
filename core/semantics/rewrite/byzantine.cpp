// Byzantine processes as actions of the environment, and the faces that they show.
#include <algorithm>
#include <map>
#include <utility>

#include "core/language/models.h"
#include "core/language/walk.h"
#include "core/semantics/faults.h"
#include "core/semantics/rewrite/rewrite.h"
#include "core/semantics/rewrite/tree_builder.h"

namespace settle {
namespace {

class ByzantineRewriter {
 public:
  ByzantineRewriter(const Instance& instance, Protocol& protocol, FaultEncoding& encoding)
      : instance_(instance),
        protocol_(protocol),
        encoding_(encoding),
        build_(protocol, protocol.faults.span),
        is_faulty_(build_.add_definition(1, encoding.is_faulty)) {}

  void run() {
    release_from_all_duties();
    for (const Cell& cell : instance_.cells()) {
      const Variable& variable = instance_.protocol().variables[cell.variable];
      if (variable.purpose == Purpose::channel) {
        add_forgery(cell);
        if (is_observed(cell.variable)) add_taking(cell);
      } else if (variable.is_corruptible()) {
        add_corruption(cell);
      }
    }
    if (has_faces(protocol_.faults, instance_.daemon().kind)) add_faces();
    Action act{{"Byzantine"}, Role::environment, no_priority, encoding_.is_faulty};
    act.is_fault = true;
    for (auto& [p, block] : statements_)
      act.body.push_back(
          build_.branch(build_.equal(build_.local(0), build_.process(p)), std::move(block)));
    build_.add_action(std::move(act));
  }

 private:
  ExprPtr faulty(Process p) const { return build_.value_at(is_faulty_, p); }

  // A Byzantine process runs no program. Its application may still act, and in a population it may
  // still meet the others. Each of those actions gets a twin for that, which never has to be taken.
  void release_from_all_duties() {
    const auto declared = static_cast<int>(protocol_.actions.size());
    for (int index = 0; index < declared; ++index) {
      Action twin = protocol_.actions[index];
      if (twin.at && twin.at->empty()) continue;  // it only stands for its family
      const ExprPtr is_involved = twin.partner
                                      ? build_.any({encoding_.is_faulty, faulty(*twin.partner)})
                                      : encoding_.is_faulty;
      protocol_.actions[index].guard = build_.all({build_.negation(is_involved), twin.guard});
      if (twin.idle || (twin.role == Role::program && !twin.interaction)) continue;
      twin.guard = build_.all({is_involved, twin.guard});
      twin.role = Role::environment;
      if (twin.interaction) twin.priority = no_priority;
      twin.family = twin.family.value_or(index);
      twin.groups.clear();
      twin.is_fault = true;
      protocol_.actions[index].at_byzantine = static_cast<int>(protocol_.actions.size());
      protocol_.actions.push_back(std::move(twin));
    }
  }

  void add_corruption(const Cell& cell) {
    statements_[cell.owner].push_back(
        build_.assign(build_.place_of(cell), build_.values_of(cell.domain), Pick::any));
  }

  // It sends any message, or none. A synchronous step leaves it no time for several, so there it
  // sends any list of them.
  void add_forgery(const Cell& channel) {
    std::vector<Value> lists = channel.domain.values;
    if (instance_.daemon().kind != DaemonKind::synchronous)
      std::erase_if(lists, [](const Value& list) { return list.items().size() > 1; });
    Statement send = build_.assign(build_.place_of(channel), build_.local(1));
    send.transfer = Transfer::forge;
    statements_[channel.owner].push_back(build_.branch(
        build_.all({}), {build_.let(build_.literal(Value::set(lists)), Pick::any), send}));
  }

  // Whether a sender or a specification can tell that a message has left the channel.
  bool is_observed(int channel) const {
    std::vector<ExprPtr> asked{protocol_.legitimate};
    for (const Claim& claim : protocol_.claims)
      asked.insert(asked.end(), {claim.scope.from, claim.p, claim.q});
    for (const Measure& measure : protocol_.measures)
      asked.insert(asked.end(), {measure.scope.from, measure.target, measure.value, measure.given});
    return protocol_.variables[channel].overflow == Overflow::blocks ||
           std::ranges::count(protocol_.definitions, channel, &Definition::tests_if_full) > 0 ||
           std::ranges::any_of(asked, [&](const ExprPtr& expr) {
             return expr && mentions_variable(protocol_, *expr, channel);
           });
  }

  // It takes a message that has come for it, or does not.
  void add_taking(const Cell& channel) {
    const ExprPtr offered = build_.node(ExprKind::deliverable, {build_.place_of(channel)});
    Statement take =
        build_.assign(build_.place_of(channel), build_.node(ExprKind::sequence, {build_.local(2)}));
    take.transfer = Transfer::receive;
    const ExprPtr takes = build_.all({build_.local(1), build_.is_not_empty(offered)});
    statements_[channel.key.value().index()].push_back(build_.branch(
        build_.all({}), {build_.let(build_.booleans(), Pick::any),
                         build_.branch(takes, {build_.let(offered, Pick::any), take})}));
  }

  // The neighbours of local 0 that see a face of the variable. What `initial` says of it must not
  // keep a process from lying in the first step.
  ExprPtr readers_of_faces(int variable) const {
    const Protocol& declared = instance_.protocol();
    ExprPtr all = build_.graph(GraphFunction::neighbors, {build_.local(0)});
    if (declared.initial &&
        (mentions_variable(declared, *declared.initial, variable) ||
         mentions(declared, *declared.initial, {ExprKind::enabled, ExprKind::terminal})))
      return all;
    const ExprPtr least = build_.node(ExprKind::minimum,
                                      {all, build_.graph(GraphFunction::index, {build_.local(1)})});
    return build_.node(
        ExprKind::subtract,
        {all, build_.node(ExprKind::set, {build_.graph(GraphFunction::process_at, {least})})});
  }

  // A correct process keeps its faces at their first values, so that they add no configurations.
  void add_faces() {
    std::vector<ExprPtr> are_unused;
    const std::vector<Variable>& variables = instance_.protocol().variables;
    for (int index = 0; index < std::ssize(variables); ++index) {
      if (!variables[index].is_corruptible() || variables[index].is_on_links()) continue;
      Variable faces{
          {"shown(" + variables[index].name + ")"}, variables[index].type, readers_of_faces(index)};
      faces.purpose = Purpose::face;
      faces.original = index;
      const int added = encoding_.faces[index] = build_.add_variable(faces);
      for (Process p = 0; p < instance_.network().size(); ++p) {
        for (const std::optional<Value>& key : instance_.keys_of(faces, p)) {
          const Cell face{added, p, key,
                          instance_.cells()[instance_.cells_of(index, p).first].domain};
          add_change_of_face(face);
          are_unused.push_back(
              build_.any({faulty(p), build_.equal(build_.place_of(face),
                                                  build_.literal(face.domain.value(0)))}));
        }
      }
    }
    build_.restrict_initial(build_.all(are_unused));
  }

  // The first neighbour has a face only for the start. After a change, it shows the variable
  // itself.
  void add_change_of_face(const Cell& face) {
    const auto [reader, entry] = Face::with_key(face.key.value());
    if (reader.index() != std::ranges::min(instance_.network().neighbors(face.owner)))
      return add_corruption(face);
    const Cell own{protocol_.variables[face.variable].original, face.owner, entry};
    statements_[face.owner].push_back(build_.assign(build_.place_of(face), build_.place_of(own)));
  }

  const Instance& instance_;
  Protocol& protocol_;
  FaultEncoding& encoding_;
  TreeBuilder build_;
  int is_faulty_;                        // a definition
  std::map<Process, Block> statements_;  // of the action `Byzantine`
};

}  // namespace

void add_byzantine_processes(const Instance& declared, Protocol& protocol,
                             FaultEncoding& encoding) {
  ByzantineRewriter(declared, protocol, encoding).run();
}

}  // namespace settle

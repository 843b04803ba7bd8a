#include "core/semantics/instance.h"

#include <fmt/core.h>

#include <utility>

#include "core/base/words.h"
#include "core/language/models.h"
#include "core/semantics/evaluator.h"
#include "core/semantics/faults.h"
#include "core/semantics/rewrite/rewrite.h"
#include "core/semantics/types.h"
#include "core/semantics/value_text.h"
#include "core/topology/labels.h"

namespace settle {
namespace {

// A large network has room in proportion to its size.
std::int64_t scaled_limit(std::int64_t usual, const Network& network) {
  if (network.size() <= Network::max_size) return usual;
  return usual + 8 * (network.size() + std::ssize(network.plan().links));
}

std::vector<Value> frame_of(const Instance& instance, Process owner) {
  if (owner == no_process) return {};
  return {instance.process(owner)};
}

template <class Key, class Compute>
const Value& once(std::map<Key, std::optional<Value>>& known, const Key& key, const Named& what,
                  const Compute& compute) {
  auto found = known.find(key);
  if (found == known.end()) {
    found = known.emplace(key, std::nullopt).first;
    found->second = compute();
  }
  if (!found->second) throw Error(fmt::format("`{}` depends on itself", what.name), what.span);
  return *found->second;
}

std::optional<Value> value_written(const Instance& instance, const Domain& domain,
                                   const std::string& text) {
  if (domain.kind == Domain::Kind::listed) {
    const std::string wanted =
        domain.has_processes() ? with_node_names(text, instance.network().plan()) : text;
    for (const Value& value : domain.values) {
      if (instance.describe(value) == wanted) return value;
    }
  }
  std::vector<Value> readings;
  if (const auto number = words::integer(text)) {
    readings.push_back(Value::integer(*number));
    if (*number == 0 || *number == 1) readings.push_back(Value::boolean(*number == 1));
  }
  const std::string word = words::lower(text);
  if (word == "true" || word == "false") readings.push_back(Value::boolean(word == "true"));
  if (word.empty() || word == "none") readings.emplace_back();
  for (const Value& value : readings) {
    if (domain.digit(value)) return value;
  }
  return std::nullopt;
}

}  // namespace

// Each cell has its own copy of a listed type.
std::int64_t listed_values_limit(const Network& network) {
  return scaled_limit(8 * max_elements, network);
}

Instance::Instance(std::shared_ptr<const Protocol> protocol, Network network,
                   const std::optional<Daemon>& daemon, WithoutCells /*tag*/)
    : declared_(std::move(protocol)),
      protocol_(declared_),
      network_(std::move(network)),
      daemon_(daemon.value_or(declared_->daemon)) {
  check_network();
  for (int i = 0; i < std::ssize(protocol_->parameters); ++i) parameter(i);
}

Instance Instance::without_cells(std::shared_ptr<const Protocol> protocol, Network network,
                                 const Daemon& daemon) {
  if (model_extension(*protocol, daemon) != nullptr)
    return {std::move(protocol), std::move(network), daemon};
  Instance instance(std::move(protocol), std::move(network), daemon, WithoutCells());
  instance.index_actions();
  return instance;
}

Instance::Instance(std::shared_ptr<const Protocol> protocol, Network network,
                   const std::optional<Daemon>& daemon)
    : Instance(std::move(protocol), std::move(network), daemon, WithoutCells()) {
  lay_out_cells();
  if (model_extension(*declared_, daemon_) != nullptr) {
    Protocol rewritten = *declared_;
    faults_ = rewrite(*this, rewritten);
    protocol_ = std::make_shared<const Protocol>(std::move(rewritten));
    lay_out_cells();
    for (Past& past : faults_.pasts) past.copies = find_copies(*this, *past.instance);
    shared_channels_ = find_shared_channels(*this);
  }
  index_actions();
}

Instance Instance::with(Protocol changed) const {
  Instance other = *this;
  other.protocol_ = std::make_shared<const Protocol>(std::move(changed));
  return other;
}

Instance Instance::after_search(Protocol changed) const {
  Instance other = with(std::move(changed));
  other.faults_.awaits_search = false;
  return other;
}

void Instance::index_actions() {
  actions_at_.resize(protocol_ != declared_ ? network_.size() : 1);
  for (int action = 0; action < std::ssize(protocol_->actions); ++action) {
    if (const auto& at = protocol_->actions[action].at) {
      for (const Process p : *at) actions_at_[p].push_back(action);
    } else {
      for (std::vector<int>& own : actions_at_) own.push_back(action);
    }
  }
}

void Instance::lay_out_cells() {
  cells_.clear();
  first_cells_.clear();
  listed_values_ = 0;
  for (Process row = 0; row <= network_.size(); ++row) {
    const Process owner = row < network_.size() ? row : no_process;
    for (int variable = 0; variable < std::ssize(protocol_->variables); ++variable) {
      first_cells_.push_back(static_cast<int>(cells_.size()));
      if (protocol_->variables[variable].global == (owner == no_process)) {
        add_cells(variable, owner);
      }
    }
  }
  first_cells_.push_back(static_cast<int>(cells_.size()));
}

void Instance::check_network() const {
  const std::string& label = network_.plan().label;
  const std::string graph = label.empty() ? "the graph" : "the graph " + label;
  for (const auto& [topology, span] : protocol_->topologies) {
    const auto demand = [&, &where = span](bool met, const char* shape) {
      if (!met) throw Unsuitable(fmt::format("{} is not a {}", graph, shape), where);
    };
    if (topology == Topology::ring) demand(network_.is_ring(), "ring");
    if (topology == Topology::path) demand(network_.is_path(), "path");
    if (topology == Topology::tree) demand(network_.is_tree(), "tree");
  }
  for (const Requirement& requirement : protocol_->requirements) {
    if (Evaluator(*this, {}, {}).truth(*requirement.condition)) continue;
    std::string facts =
        fmt::format("Here n = {}", network_.plan().stands_for.value_or(network_.size()));
    for (const auto& [index, value] : parameters_) {
      facts += fmt::format(", {} = {}", protocol_->parameters[index].name, describe(*value));
    }
    throw Unsuitable(fmt::format("this requirement is not met on {}", graph), requirement.span,
                     facts + ".");
  }
}

// The receivers of a channel may be given as one process, and none among them stands for nobody.
std::vector<std::optional<Value>> Instance::keys_of(const Variable& variable, Process owner) const {
  if (!variable.indices) return {std::nullopt};
  Evaluator evaluator(*this, {}, frame_of(*this, owner));
  std::vector<std::optional<Value>> keys;
  if (variable.purpose == Purpose::face) {
    const auto entries = keys_of(protocol_->variables[variable.original], owner);
    for (const Value& reader : evaluator.elements(*variable.indices).list()) {
      for (const std::optional<Value>& entry : entries)
        keys.emplace_back(Face{reader, entry}.key());
    }
    return keys;
  }
  if (!variable.is_on_links()) {
    const std::vector<Value> set = evaluator.elements(*variable.indices).list();
    return {set.begin(), set.end()};
  }
  const Value whom = evaluator.value(*variable.indices);
  for (const Value& receiver : whom.kind() == Value::Kind::set ? whom.items() : std::vector{whom}) {
    if (receiver.is_none()) continue;
    if (!network_.adjacent(owner, receiver.index())) {
      throw Error(fmt::format("the channel `{}` leads from process {} to process {}, which is not "
                              "its neighbour",
                              variable.name, network_.name(owner), describe(receiver)),
                  variable.indices->span);
    }
    keys.emplace_back(receiver);
  }
  return keys;
}

Domain Instance::domain_at(int variable, Process owner) const {
  const Variable& declared = protocol_->variables[variable];
  Domain domain = declared.from_graph ? Domain{.count = 1, .values = {attribute(variable, owner)}}
                                      : domain_of(*this, declared.type, frame_of(*this, owner));
  if (domain.size() == 0) {
    const std::string place = owner == no_process ? "" : " at process " + network_.name(owner);
    throw Error(fmt::format("the type of `{}` is empty{}", declared.name, place),
                declared.type.span);
  }
  return domain;
}

void Instance::add_cells(int variable, Process owner) {
  const Variable& declared = protocol_->variables[variable];
  if (declared.purpose == Purpose::before) {
    for (auto& [key, domain] : layout_of_copy(faults_.pasts, variable - faults_.first_copy, owner))
      cells_.push_back({variable, owner, key, std::move(domain)});
    return;
  }
  std::vector<std::optional<Value>> keys = keys_of(declared, owner);
  const std::int64_t max_cells = scaled_limit(max_elements, network_);
  if (std::ssize(cells_) + std::ssize(keys) > max_cells) {
    throw Error(
        fmt::format("there are too many variables and array entries in all: the limit is {}",
                    max_cells),
        declared.span);
  }
  const bool is_like_the_first = owner > 0 && !declared.indices && !depends_on_owner(declared);
  const Domain domain =
      is_like_the_first ? cells_[cells_of(variable, 0).first].domain : domain_at(variable, owner);
  const std::int64_t max_listed_values = listed_values_limit(network_);
  listed_values_ += std::ssize(keys) * std::ssize(domain.values);
  if (listed_values_ > max_listed_values) {
    throw Error(fmt::format("the types of all variables and array entries, ranges aside, have "
                            "more than {} values together",
                            max_listed_values),
                declared.type.span);
  }
  for (std::optional<Value>& key : keys)
    cells_.push_back({variable, owner, std::move(key), domain});
}

const Value& Instance::parameter(int index) const {
  const Parameter& declared = protocol_->parameters[index];
  return once(parameters_, index, declared,
              [&] { return Evaluator(*this, {}, {}).value(*declared.value); });
}

const Value& Instance::attribute(int variable, Process p) const {
  const Variable& declared = protocol_->variables[variable];
  return once(attributes_, {variable, p}, declared, [&] { return read_attribute(declared, p); });
}

Value Instance::read_attribute(const Variable& variable, Process p) const {
  const auto& attributes = network_.plan().attributes;
  const auto column = attributes.find(variable.name);
  if (column == attributes.end()) {
    throw Error(fmt::format("the graph's nodes have no attribute `{}`", variable.name),
                variable.span, "Give the graph as a DOT or GraphML file that sets it.");
  }
  const std::string& text = column->second[p];
  const Domain domain = domain_of(*this, variable.type, {process(p)});
  if (auto value = value_written(*this, domain, text)) return std::move(*value);
  if (auto value = read_collection(*this, variable.field_names, domain, text))
    return std::move(*value);
  const std::string& node = network_.name(p);
  throw Error(text.empty()
                  ? fmt::format("node {} has no attribute `{}`", node, variable.name)
                  : fmt::format("node {} has the attribute {} = \"{}\", outside the type {}", node,
                                variable.name, text, describe(domain)),
              variable.span);
}

std::pair<int, int> Instance::cells_of(int variable, Process owner) const {
  const std::size_t row = owner == no_process ? network_.size() : owner;
  const std::size_t position = row * protocol_->variables.size() + variable;
  return {first_cells_[position], first_cells_[position + 1]};
}

std::optional<int> Instance::find_cell(int variable, Process owner,
                                       const std::optional<Value>& key) const {
  for (auto [cell, end] = cells_of(variable, owner); cell < end; ++cell) {
    if (cells_[cell].key == key) return cell;
  }
  return std::nullopt;
}

}  // namespace settle

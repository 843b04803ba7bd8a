// The built-in functions of the network, such as N(p) and distance(p, q).

#include <algorithm>
#include <utility>

#include "core/semantics/instance.h"

namespace settle {

std::optional<Value> Instance::apply(GraphFunction function,
                                     std::span<const Value> arguments) const {
  if (std::any_of(arguments.begin(), arguments.end(), [](const Value& a) { return a.is_none(); })) {
    return std::nullopt;
  }
  const Process p = arguments.empty() ? no_process : arguments.front().index();
  const Process q = arguments.empty() ? no_process : arguments.back().index();
  const std::int64_t i = arguments.empty() ? 0 : arguments.back().number();
  const auto set_of = [&](const std::vector<Process>& processes) {
    std::vector<Value> all;
    all.reserve(processes.size());
    for (const Process each : processes) all.push_back(process(each));
    return Value::set(std::move(all));
  };
  if (const std::optional<std::int64_t> whole = network_.plan().stands_for) {
    if (function == GraphFunction::size) return Value::integer(*whole);
    if (function == GraphFunction::links) return Value::integer(*whole * (*whole - 1) / 2);
    if (function == GraphFunction::degree || function == GraphFunction::max_degree)
      return Value::integer(*whole - 1);
    if (function == GraphFunction::processes) throw Error("V is too large to list here");
  }
  switch (function) {
    case GraphFunction::size:
      return Value::integer(network_.size());
    case GraphFunction::links:
      return Value::integer(std::ssize(network_.plan().links));
    case GraphFunction::processes: {
      std::vector<Value> all(network_.size());
      for (Process each = 0; each < network_.size(); ++each) all[each] = process(each);
      return Value::set(std::move(all));
    }
    case GraphFunction::process_at:
      if (i < 0 || i >= network_.size()) break;
      return process(static_cast<Process>(i));
    case GraphFunction::index:
      return Value::integer(p);
    case GraphFunction::id:
      return Value::integer(network_.id(p));
    case GraphFunction::root:
      return process(network_.root());
    case GraphFunction::neighbors:
      return set_of(network_.neighbors(p));
    case GraphFunction::degree:
      return Value::integer(std::ssize(network_.neighbors(p)));
    case GraphFunction::max_degree:
      return Value::integer(network_.max_degree());
    case GraphFunction::diameter:
      return Value::integer(network_.diameter());
    case GraphFunction::distance:
      return Value::integer(network_.distance(p, q));
    case GraphFunction::pred:
    case GraphFunction::succ: {
      if (!network_.is_ring() && !network_.is_path()) break;
      const auto next = function == GraphFunction::pred ? network_.pred(p) : network_.succ(p);
      return next ? process(*next) : Value();
    }
    case GraphFunction::port: {
      if (!network_.adjacent(p, q)) break;
      const std::vector<Process>& ports = network_.neighbors(p);
      return Value::integer(std::find(ports.begin(), ports.end(), q) - ports.begin());
    }
    case GraphFunction::at_port:
      if (i < 0 || i >= std::ssize(network_.neighbors(p))) break;
      return process(network_.neighbors(p)[i]);
    case GraphFunction::weight:
      if (!network_.adjacent(p, q)) break;
      return Value::integer(network_.weight(p, q));
    case GraphFunction::parent: {
      const std::optional<Process> above = network_.parent(p);
      return above ? process(*above) : Value();
    }
    case GraphFunction::children:
      return set_of(network_.children(p));
    case GraphFunction::height:
      return Value::integer(network_.height(p));
  }
  return std::nullopt;
}

}  // namespace settle

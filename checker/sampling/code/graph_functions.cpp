// The built-in functions of the network, on ranks.

#include <algorithm>

#include "checker/sampling/code/closure_compiler.h"

namespace settle::sampling {

Code ClosureCompiler::graph_function(const Expr& expr) {
  const CellLayout* layout = &layout_;
  const Network* network = &program_.instance().network();
  const Code a = expr.operands.empty() ? Code() : operand(expr, 0);
  const Code b = expr.operands.size() < 2 ? Code() : operand(expr, 1);
  const auto index = [=](const Code& process, Machine& m) {
    return layout->index(number(process(m)));
  };
  const Reach around = a.reach == Reach::actor ? Reach::near : Reach::process;
  switch (const auto function = static_cast<GraphFunction>(expr.index)) {
    case GraphFunction::size:
      return Code::constant(network->size());
    case GraphFunction::links:
      return Code::constant(std::ssize(network->plan().links));
    case GraphFunction::processes:
      return {.reach = Reach::process, .number = layout->processes()};
    case GraphFunction::root:
      return {.reach = Reach::process, .number = layout->rank(network->root())};
    case GraphFunction::max_degree:
      return Code::constant(network->max_degree());
    case GraphFunction::diameter:
      return closure([=](Machine&) { return network->diameter(); });
    case GraphFunction::process_at:
      return closure([=](Machine& m) {
        const Word i = a(m);
        if (i < 0 || i >= network->size()) fail();
        return layout->rank(static_cast<Process>(i));
      });
    case GraphFunction::index:
      return closure([=](Machine& m) { return index(a, m); });
    case GraphFunction::id:
      return closure([=](Machine& m) { return number(network->id(index(a, m))); });
    case GraphFunction::neighbors:
      return closure([=](Machine& m) { return layout->neighbors(number(a(m))); }, around);
    case GraphFunction::degree:
      return closure([=](Machine& m) { return Items(layout->neighbors(number(a(m)))).size(); });
    case GraphFunction::distance:
      return closure([=](Machine& m) {
        const Process p = index(a, m);
        return network->distance(p, index(b, m));
      });
    case GraphFunction::pred:
    case GraphFunction::succ: {
      if (!network->is_ring() && !network->is_path())
        return closure([](Machine&) -> Word { fail(); });
      const Word* next = function == GraphFunction::pred ? layout->preds() : layout->succs();
      return closure([=](Machine& m) { return next[number(a(m))]; },
                     network->is_ring() ? around : Reach::unknown);
    }
    case GraphFunction::port:
      return closure([=](Machine& m) {
        const std::vector<Process>& ports = network->neighbors(index(a, m));
        const auto found = std::ranges::find(ports, index(b, m));
        if (found == ports.end()) fail();
        return found - ports.begin();
      });
    case GraphFunction::at_port:
      return closure(
          [=](Machine& m) {
            const std::vector<Process>& ports = network->neighbors(index(a, m));
            const Word port = b(m);
            if (port < 0 || port >= std::ssize(ports)) fail();
            return layout->rank(ports[port]);
          },
          around);
    case GraphFunction::weight:
      return closure([=](Machine& m) {
        const Process p = index(a, m);
        const Process q = index(b, m);
        if (!network->adjacent(p, q)) fail();
        return number(network->weight(p, q));
      });
    case GraphFunction::parent:
      return closure([=](Machine& m) { return layout->parent(number(a(m))); });
    case GraphFunction::children:
      return closure([=](Machine& m) { return layout->children(number(a(m))); }, around);
    case GraphFunction::height:
      return closure([=](Machine& m) { return network->height(index(a, m)); });
  }
  throw Unsupported("a random run cannot evaluate this", expr.span);
}

}  // namespace settle::sampling

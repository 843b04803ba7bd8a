#include "tools/settle/explore/expression.h"

#include <algorithm>

#include "core/semantics/evaluate.h"

namespace settle {

TypedExpression read_expression(const Job& job, const std::string& text) {
  const Protocol& loaded = *job.protocol;
  const FindSource find = [&](const Source& importer, const std::string& request) {
    const std::string& name = loaded.imports.at(importer.name).at(request);
    return std::optional(**std::ranges::find(loaded.sources, name, &Source::name));
  };
  Amendments amendments = job.amendments;
  amendments.expressions = {{{"input", text}}};
  const auto protocol = load_protocol(*loaded.sources.front(), find, amendments);
  // Each `full` adds definitions, and the instance does not have them.
  if (protocol->definitions.size() > loaded.definitions.size()) {
    throw Error("'full' cannot be typed here", protocol->definitions.back().span,
                "size(p.CHANNEL[q]) is the number of messages on their way from p to q");
  }
  return {protocol->expressions.front(), text};
}

Value value_of(const TypedExpression& expression, const Job& job, const History& history,
               Process p) {
  std::vector<Value> frame;
  if (expression.for_each_process) frame.push_back(job.instance.process(p));
  const Position& here = history.here();
  if (!expression.of_step)
    return evaluate(job.instance, job.request.daemon, *expression.expr, here.state(), frame);
  if (history.before() == nullptr) throw Error("no step has been taken");
  return evaluate_step(job.instance, job.request.daemon, *expression.expr,
                       history.before()->state(), here.arrival.step, here.state(), frame);
}

}  // namespace settle

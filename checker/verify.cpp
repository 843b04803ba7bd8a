#include "checker/verify.h"

#include "checker/hunt/hunt.h"
#include "checker/proof/every_network/every_network.h"
#include "checker/proof/prove.h"

namespace settle {

Report verify(const Instance& instance, const Request& request, Context& context) {
  if (request.portfolio == Portfolio::check) return check(instance, request, context);
  if (request.portfolio == Portfolio::prove)
    return prove(instance, request, context, request.effort.value_or(1));
  Effort effort{request.seed, request.until_stopped ? Effort::endless : Effort::usual,
                Effort::usual / 4};
  if (request.effort)
    effort = {request.seed, static_cast<std::uint64_t>(*request.effort * Effort::usual)};
  return hunt(instance, request, effort, context);
}

Report verify(const std::shared_ptr<const Protocol>& protocol, int max_degree,
              const Request& request, Context& context) {
  EveryNetworkReport answers = prove_on_every_network(
      protocol, max_degree, request, context, request.effort.value_or(1) * default_search_effort);
  for (ClaimResult& result : answers.report.claims) {
    if (result.trace) result.network = answers.networks.at(result.claim);
  }
  return std::move(answers.report);
}

}  // namespace settle

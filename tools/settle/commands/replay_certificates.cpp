#include "tools/settle/commands/replay_certificates.h"

#include <nlohmann/json.hpp>

#include "checker/replay/ranking.h"
#include "checker/replay/replay.h"
#include "core/language/models.h"
#include "core/locality/footprint.h"
#include "core/locality/local_protocol.h"
#include "core/semantics/bound.h"
#include "core/semantics/scope.h"
#include "specs/linear_bound.h"
#include "tools/formats/json/certificate_json.h"

namespace settle {
namespace {

void confirm_bound_on_instance(const Instance& instance, const Claim& claim,
                               const Certificate& certificate, const ClaimResult& result) {
  const Network& network = instance.network();
  std::int64_t ends = 0;
  for (Process p = 0; p < network.size(); ++p) ends += std::ssize(network.neighbors(p));
  const auto proves = [&](std::int64_t moves) {
    return certificate.bound && certificate.bound->on(network.size(), ends / 2) <= moves;
  };
  if (result.at_most && !proves(*result.at_most))
    throw Rejected("its bound does not prove `at_most`");
  // Exhaustion may decide a claim for which the bound is too weak.
  if (result.verdict != Verdict::holds || result.method == Method::exhaustion) return;
  for (const std::vector<Value>& bindings : cases_of(instance, claim.scope)) {
    if (!proves(bound_of(instance, *claim.within, bindings)))
      throw Rejected("its bound does not prove that of the claim");
  }
}

}  // namespace

void SavedCertificates::confirm(const Field& saved, ClaimResult& result) {
  const Protocol& protocol = *job_template_.protocol;
  const Claim& claim = protocol.claims[result.claim];
  if (const char* extension = model_extension(protocol, job_template_.request.daemon))
    throw Rejected(std::string("a potential does not cover ") + extension);
  std::shared_ptr<const Certificate>& certificate = confirmed_[saved.json().dump()];
  if (!certificate) {
    const auto read = std::make_shared<const Certificate>(read_certificate(saved));
    settle::confirm(protocol, instance_, job_template_.request.daemon, *read);
    certificate = read;
  }
  // To show that the target can be reached, the programs may be left to move alone.
  if (!certificate->with_environment && !claim.scope.without_environment &&
      claim.form != Form::possibly)
    throw Rejected("it leaves out the environment, and the claim does not");
  if (instance_ == nullptr && (max_degree_ == 0 || certificate->max_degree < max_degree_))
    throw Rejected("its degree is below that of the report");
  if (!job_template_.request.open_parameters.empty())
    throw Rejected("it covers only one value of each parameter");
  if (instance_ == nullptr && claim.within && result.verdict == Verdict::holds) {
    const int least_degree = localize(protocol).admits_two_processes ? 1 : 2;
    const bool follows =
        certificate->bound &&
        footprint_of(protocol, *claim.within, claim.scope.forall.size()).locals.empty() &&
        is_within(*certificate->bound, protocol, *claim.within, least_degree, max_degree_);
    if (!follows) throw Rejected("its bound does not prove that of the claim");
  }
  if (instance_ != nullptr && claim.within)
    confirm_bound_on_instance(*instance_, claim, *certificate, result);
  result.certificate = certificate;
}

}  // namespace settle

// The part of `settle replay` that checks saved certificates of termination.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "checker/job/job.h"
#include "specs/certificate.h"
#include "tools/formats/json/json.h"

namespace settle {

// The certificates of one report. One that several claims share is checked once.
class SavedCertificates {
 public:
  // For a report on one network, and for one on every network of a degree.
  explicit SavedCertificates(const Job& job) : job_template_(job), instance_(&job.instance) {}
  SavedCertificates(const JobTemplate& job_template, int max_degree)
      : job_template_(job_template), max_degree_(max_degree) {}

  // Reads the certificate of a claim into `result`. Throws Rejected unless it shows that the
  // claim's executions end, within the bound that it states.
  void confirm(const Field& saved, ClaimResult& result);

 private:
  const JobTemplate& job_template_;
  const Instance* instance_ = nullptr;
  int max_degree_ = 0;
  std::map<std::string, std::shared_ptr<const Certificate>> confirmed_;  // by their JSON
};

}  // namespace settle

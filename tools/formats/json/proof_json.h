// A proof for every network as JSON, with each stage and fact in its order.
#pragma once

#include "specs/proof.h"
#include "tools/formats/json/json.h"

namespace settle {

Json proof_json(const Proof& proof);
Proof read_proof(const Field& field);  // throws Error for JSON of the wrong shape

}  // namespace settle

// Proofs as JSON, with each stage, step and fact in its order. The readers throw Error for JSON of
// the wrong shape.
#pragma once

#include "specs/network_proof.h"
#include "specs/proof.h"
#include "tools/formats/json/json.h"

namespace settle {

Json proof_json(const Proof& proof);
Proof read_proof(const Field& field);

// It may have many thousand steps, so it leaves out each field that is empty or false.
Json proof_json(const NetworkProof& proof);
NetworkProof read_network_proof(const Field& field);

}  // namespace settle

// A certificate of termination as JSON, in the format of docs/formats.md.
#pragma once

#include "specs/certificate.h"
#include "tools/formats/json/json.h"

namespace settle {

Json certificate_json(const Certificate& certificate);
// JSON of the wrong shape throws Error. It is not checked that the certificate proves anything.
Certificate read_certificate(const Field& field);

}  // namespace settle

// A certificate of termination, as tables that an author can turn into a proof.
#pragma once

#include <string>
#include <vector>

#include "specs/certificate.h"
#include "tools/formats/report/text_trace.h"
#include "tools/formats/text/words.h"

namespace settle {

using CertificateTable = std::vector<Row>;  // the first row names the columns

// What it shows and how to read it. `network` is null if the report is about every network.
std::string certificate_summary(const Certificate& certificate, const Network* network);
// f and g of each potential, without their zeros, and its shares if they are wanted.
std::vector<CertificateTable> certificate_tables(const Certificate& certificate, bool with_shares);

// A section for each different certificate of the report. Unless the layout is full, it leaves out
// the shares and cuts long tables short.
std::string text_certificates(const Protocol& protocol, const Network* network,
                              const Report& report, Layout layout);

}  // namespace settle

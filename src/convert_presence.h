#pragma once

#include <Rcpp.h>

#include "network/presence.h"

namespace duase {

// Copies the runs that R/presence.R describes, after checking that they are safe to index with.
Presence copy_presence(SEXP runs, std::size_t nodes, std::size_t times);

// The runs in the field `present` of what stored_rows() returns, if it has that field.
std::optional<Presence> presence_of_rows(const Rcpp::List& rows);

}  // namespace duase

#pragma once

#include <Rcpp.h>

#include <memory>

#include "parts/joined.h"

namespace duase {

// `callbacks` is what worker_products() returns.
std::unique_ptr<Courier> make_courier(const Rcpp::List& callbacks);

// The slices of a network as the `settings` of an embedding lay them out. `augmented` owns the
// edges if they are not the network's own.
NetworkView prepare_view(NetworkView view, const Rcpp::List& settings, Network& augmented,
                         Executor& executor);

}  // namespace duase

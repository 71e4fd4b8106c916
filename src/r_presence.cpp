#include <numeric>

#include "convert.h"
#include "convert_presence.h"
#include "core/error.h"

namespace duase {

Presence copy_presence(SEXP runs, std::size_t nodes, std::size_t times) {
  const auto require = [](bool intact) {
    if (!intact) throw Error("The network's `presence` was edited. Set it with as_multiplex().");
  };
  require(TYPEOF(runs) == VECSXP && Rf_xlength(runs) == 3);
  const R_xlen_t count = Rf_xlength(VECTOR_ELT(runs, 0));
  const auto column = [&](int index) {
    SEXP values = VECTOR_ELT(runs, index);
    require(TYPEOF(values) == INTSXP && Rf_xlength(values) == count);
    return INTEGER(values);
  };
  const int* const node = column(0);
  const int* const first = column(1);
  const int* const last = column(2);
  Presence presence{std::vector<std::size_t>(nodes + 1), {}};
  presence.stays.reserve(count);
  for (R_xlen_t run = 0; run < count; ++run) {
    require(node[run] >= 1 && static_cast<std::size_t>(node[run]) <= nodes && first[run] >= 1 &&
            first[run] <= last[run] && static_cast<std::size_t>(last[run]) <= times);
    require(run == 0 || node[run] > node[run - 1] ||
            (node[run] == node[run - 1] && first[run] > last[run - 1]));
    ++presence.starts[node[run]];
    presence.stays.push_back({first[run] - 1, last[run]});
  }
  std::partial_sum(presence.starts.begin(), presence.starts.end(), presence.starts.begin());
  return presence;
}

std::optional<Presence> presence_of_rows(const Rcpp::List& rows) {
  if (!rows.containsElementNamed("present")) return std::nullopt;
  return copy_presence(rows["present"], Rf_xlength(rows["nodes"]), Rf_xlength(rows["slices"]));
}

}  // namespace duase

// Refuses runs that were edited.
// [[Rcpp::export(rng = false)]]
void cpp_check_runs(SEXP runs, int nodes, int times, const Rcpp::List& runner) {
  duase::make_executor(runner).poll();
  duase::copy_presence(runs, nodes, times);
}

// The number of the first edge that has an absent end, or 0.
// [[Rcpp::export(rng = false)]]
double cpp_absent_edge(const Rcpp::List& network, SEXP senders, SEXP receivers,
                       const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const duase::Shape& shape = view.shape;
  const auto edge = duase::find_absent_edge(
      view, duase::copy_presence(senders, shape.senders, shape.times),
      duase::copy_presence(receivers, shape.receivers, shape.times), executor);
  return edge ? static_cast<double>(*edge + 1) : 0;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sightings(const Rcpp::List& network, bool sending, bool receiving,
                         const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  std::vector<const int*> ends;
  if (sending) ends.push_back(view.from);
  if (receiving) ends.push_back(view.to);
  const duase::Sightings found = duase::find_sightings(view, ends, executor);
  return Rcpp::List::create(Rcpp::_["node"] = found.nodes, Rcpp::_["time"] = found.times);
}

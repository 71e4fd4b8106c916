#include <algorithm>

#include "convert.h"
#include "convert_series.h"
#include "series/tallies.h"

// See run_motions() in R/ordinary-movement.R.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scan_series(const Rcpp::List& view, const Rcpp::List& periods,
                           const Rcpp::List& model, const Rcpp::List& signatures,
                           const std::vector<int>& groups, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::SeriesSet series = duase::view_series(view);
  const std::size_t count = Rf_nrows(view["values"]);
  duase::require_intact(groups.size() == series.count &&
                        std::is_sorted(groups.begin(), groups.end()));
  const duase::Scan scan = duase::scan_series(
      series, duase::from_zero(groups, series.count), duase::read_periods(periods, count),
      duase::read_model(model), duase::read_signatures(signatures, count), executor);
  return Rcpp::List::create(Rcpp::_["scores"] = scan.scores, Rcpp::_["shares"] = scan.shares,
                            Rcpp::_["freedom"] = scan.freedom);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_whiten_series(const Rcpp::List& view, const Rcpp::List& periods,
                                      const Rcpp::List& model, const Rcpp::List& runner) {
  const duase::SeriesSet series = duase::view_series(view);
  Rcpp::NumericMatrix whitened(Rf_nrows(view["values"]), static_cast<int>(series.count));
  duase::Executor executor = duase::make_executor(runner);
  duase::whiten_series(series, duase::read_periods(periods, whitened.nrow()),
                       duase::read_model(model), executor, whitened.begin());
  return whitened;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_slice_sums(const Rcpp::List& network, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  return duase::wrap_matrix(duase::slice_sums(duase::view_network(network, executor), executor));
}

// `nodes` and `layers` count from 1, and layer 0 is all of them.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_busy_nodes(const Rcpp::List& network, bool as_sender, int least,
                          const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const std::vector<duase::Busy> busy = duase::busy_nodes(duase::view_network(network, executor),
                                                          as_sender, std::max(least, 1), executor);
  const auto column = [&](int duase::Busy::*field, int first) {
    Rcpp::IntegerVector values(busy.size());
    std::transform(busy.begin(), busy.end(), values.begin(),
                   [&](const duase::Busy& one) { return first + one.*field; });
    return values;
  };
  return Rcpp::List::create(Rcpp::_["nodes"] = column(&duase::Busy::node, 1),
                            Rcpp::_["layers"] = column(&duase::Busy::layer, 1),
                            Rcpp::_["edges"] = column(&duase::Busy::edges, 0));
}

// The `weights` and `places` of what busy_nodes() finds. Only whole nodes have places.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_node_tallies(const Rcpp::List& network, bool as_sender, const Rcpp::List& busy,
                            const Rcpp::List& basis, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const duase::Shape& shape = view.shape;
  const duase::Positions rows = duase::view_positions(basis);
  duase::Followed followed{
      as_sender, duase::from_zero(busy["nodes"], as_sender ? shape.senders : shape.receivers),
      busy["layers"]};
  duase::require_intact(followed.layers.size() == followed.nodes.size() &&
                        static_cast<int>(rows.slices) == shape.layers &&
                        static_cast<int>(rows.nodes) ==
                            (as_sender ? shape.receivers : shape.senders));
  std::vector<int> whole;
  for (std::size_t i = 0; i < followed.nodes.size(); ++i) {
    duase::require_intact(followed.layers[i] >= 0);
    if (--followed.layers[i] < 0) whole.push_back(followed.nodes[i]);
  }
  return Rcpp::List::create(
      Rcpp::_["weights"] = duase::wrap_matrix(duase::node_weights(view, followed, executor)),
      Rcpp::_["places"] =
          duase::wrap_matrix(duase::node_places(view, as_sender, whole, rows, executor)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_block_weights(const Rcpp::List& network, const std::vector<int>& layers,
                                      const Rcpp::NumericMatrix& senders,
                                      const Rcpp::NumericMatrix& receivers,
                                      const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  duase::require_intact(senders.nrow() == receivers.nrow() &&
                        senders.ncol() == view.shape.senders &&
                        receivers.ncol() == view.shape.receivers);
  return duase::wrap_matrix(duase::block_weights(view, duase::from_zero(layers, view.shape.layers),
                                                 senders.nrow(), senders.begin(), receivers.begin(),
                                                 executor));
}

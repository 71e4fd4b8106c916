#include <algorithm>

#include "convert.h"
#include "convert_presence.h"
#include "convert_series.h"
#include "core/buffer.h"
#include "series/even_cells.h"
#include "series/node_moves.h"
#include "series/node_ties.h"

namespace {

// For the core to fill.
template <typename Array>
Array on_large_pages(Array array) {
  duase::prefer_large_pages(array.begin(), array.size() * sizeof(double));
  return array;
}

// See node_series() in R/node-series.R. `owners` number the series' nodes from 1.
duase::NodeSeries view_node_series(const Rcpp::List& series, const std::vector<int>& owners) {
  const duase::SeriesSet set = duase::view_series(series);
  const int periods = Rf_nrows(series["values"]);
  SEXP sampling = series["sampling"];
  duase::require_intact(owners.size() == set.count && Rf_isReal(sampling) &&
                        Rf_xlength(sampling) == Rf_xlength(series["values"]));
  const Rcpp::LogicalVector is_activity = series["is_activity"];
  const std::size_t activities = std::count(is_activity.begin(), is_activity.end(), TRUE);
  duase::require_intact(activities <= set.count);
  return {set,
          REAL(sampling),
          periods,
          activities,
          duase::from_zero(owners, set.count),
          *std::max_element(owners.begin(), owners.end())};
}

duase::NodeContrasts read_contrasts(const Rcpp::List& changes, const duase::NodeSeries& series) {
  duase::NodeContrasts read{
      duase::copy_matrix(changes["contrasts"]), {}, duase::copy_matrix(changes["basis"])};
  read.which = duase::from_zero(changes["which"], read.contrasts.columns());
  duase::require_intact(read.contrasts.rows() == series.periods &&
                        read.basis.rows() == series.periods &&
                        static_cast<int>(read.which.size()) == series.nodes);
  return read;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_even_out_cells(const Rcpp::List& network, double unit,
                                       const std::vector<double>& volumes, double heavy_ratio,
                                       const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  duase::require_intact(static_cast<int>(volumes.size()) == view.shape.times);
  auto weights =
      on_large_pages<Rcpp::NumericVector>(Rcpp::no_init(static_cast<R_xlen_t>(view.edges())));
  duase::even_out_cells(view, {unit, volumes, heavy_ratio}, executor, weights.begin());
  return weights;
}

// See tally_ties() in R/node-series.R. `basis` is d x partners, and the runs may both be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tally_ties(const Rcpp::List& network, bool as_sender, const std::vector<int>& nodes,
                          const Rcpp::NumericMatrix& basis, const std::vector<int>& layers,
                          const std::vector<double>& scales, SEXP own_runs, SEXP partner_runs,
                          const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const duase::Shape& shape = view.shape;
  const int own = as_sender ? shape.senders : shape.receivers;
  const int partners = as_sender ? shape.receivers : shape.senders;
  duase::require_intact(basis.ncol() == partners && static_cast<int>(scales.size()) == shape.times);
  duase::TieQuestion question{as_sender,
                              duase::from_zero(nodes, own),
                              duase::copy_matrix(basis),
                              duase::from_zero(layers, shape.layers),
                              scales,
                              {},
                              {}};
  if (!Rf_isNull(own_runs)) {
    question.own = duase::copy_presence(own_runs, own, shape.times);
    question.partners = duase::copy_presence(partner_runs, partners, shape.times);
  }
  const int count = question.features() * static_cast<int>(nodes.size());
  auto values = on_large_pages<Rcpp::NumericMatrix>(Rcpp::no_init(shape.times, count));
  auto sampling = on_large_pages<Rcpp::NumericMatrix>(Rcpp::no_init(shape.times, count));
  Rcpp::NumericVector floors(count);
  Rcpp::NumericVector lumps(count);
  duase::tally_ties(view, question, executor,
                    {values.begin(), sampling.begin(), floors.begin(), lumps.begin()});
  return Rcpp::List::create(Rcpp::_["values"] = values, Rcpp::_["sampling"] = sampling,
                            Rcpp::_["floors"] = floors, Rcpp::_["lumps"] = lumps);
}

// See run_motions() in R/ordinary-movement.R. `starts` are the first and last period to try.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_likeliest_changes(const Rcpp::List& series, const Rcpp::List& periods,
                                 const Rcpp::List& model, const std::vector<int>& owners,
                                 const Rcpp::NumericMatrix& followers, const Rcpp::List& signature,
                                 const std::vector<int>& starts, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NodeSeries view = view_node_series(series, owners);
  const duase::MotionModel motions = duase::read_model(model);
  const std::vector<int> tried = duase::from_zero(starts, view.periods);
  duase::require_intact(tried.size() == 2 && tried[0] <= tried[1] && followers.ncol() == 2 &&
                        followers.nrow() == static_cast<int>(motions.motions.size()));
  const duase::LikeliestChanges found = duase::likeliest_changes(
      view, duase::read_periods(periods, view.periods), motions, duase::copy_matrix(followers),
      duase::read_signature(signature, view.periods), tried[0], tried[1] + 1, executor);
  const Rcpp::IntegerVector at = Rcpp::IntegerVector(found.at.begin(), found.at.end()) + 1;
  return Rcpp::List::create(Rcpp::_["at"] = at, Rcpp::_["ratios"] = found.ratios,
                            Rcpp::_["followers"] = duase::wrap_matrix(found.followers));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_series_moves(const Rcpp::List& series, const std::vector<int>& owners,
                            const Rcpp::List& changes, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NodeSeries view = view_node_series(series, owners);
  const duase::SeriesMoves moves =
      duase::series_moves(view, read_contrasts(changes, view), executor);
  return Rcpp::List::create(Rcpp::_["sizes"] = moves.sizes, Rcpp::_["variances"] = moves.variances,
                            Rcpp::_["noises"] = moves.noises);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_displacements(const Rcpp::List& series, const std::vector<int>& owners,
                             const Rcpp::List& changes, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NodeSeries view = view_node_series(series, owners);
  const duase::Displacements found =
      duase::displacements(view, read_contrasts(changes, view), executor);
  return Rcpp::List::create(Rcpp::_["sizes"] = found.sizes,
                            Rcpp::_["paths"] = duase::wrap_matrix(found.paths));
}

// For pairs of columns of two matrices, counted from 1.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_step_cosines(const Rcpp::NumericMatrix& one, std::vector<int> in_one,
                                     const Rcpp::NumericMatrix& other, std::vector<int> in_other) {
  in_one = duase::from_zero(in_one, one.ncol());
  in_other = duase::from_zero(in_other, other.ncol());
  duase::require_intact(in_one.size() == in_other.size() && one.nrow() == other.nrow());
  std::vector<double> cosines(in_one.size());
  for (std::size_t pair = 0; pair < cosines.size(); ++pair) {
    cosines[pair] =
        duase::step_cosine(&one(0, in_one[pair]), &other(0, in_other[pair]), one.nrow());
  }
  return cosines;
}

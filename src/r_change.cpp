#include <algorithm>
#include <string>

#include "change/deviations.h"
#include "change/distances.h"
#include "change/geodesics.h"
#include "change/layer_parts.h"
#include "change/slice_sums.h"
#include "convert.h"
#include "convert_presence.h"
#include "core/error.h"

using duase::from_zero;
using duase::require_intact;
using duase::view_positions;

namespace {

duase::Deviations view_deviations(const Rcpp::List& rows, const duase::Positions& positions,
                                  const std::vector<double>& scales,
                                  const std::vector<int>& members, duase::Executor& executor) {
  require_intact(scales.size() == positions.slices);
  return {positions, scales, from_zero(members, positions.slices), duase::presence_of_rows(rows),
          executor};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_slice_sizes(const Rcpp::List& positions, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  return duase::slice_sizes(view_positions(positions), executor);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_position_squares(const Rcpp::List& positions, const Rcpp::List& runner) {
  const duase::Positions view = view_positions(positions);
  Rcpp::NumericMatrix nodes(static_cast<int>(view.nodes), view.d);
  Rcpp::NumericMatrix slices(static_cast<int>(view.slices), view.d);
  duase::Executor executor = duase::make_executor(runner);
  duase::add_squares(view, executor, nodes.begin(), slices.begin());
  return Rcpp::List::create(Rcpp::_["nodes"] = nodes, Rcpp::_["slices"] = slices);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_combine_slices(const Rcpp::List& positions,
                                       const std::vector<double>& weights,
                                       const Rcpp::List& runner) {
  const duase::Positions view = view_positions(positions);
  require_intact(weights.size() == view.slices);
  Rcpp::NumericMatrix combined(static_cast<int>(view.nodes), view.d);
  duase::Executor executor = duase::make_executor(runner);
  duase::combine_slices(view, weights.data(), executor, combined.begin());
  return combined;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_deviation_scatter(const Rcpp::List& positions,
                                          const std::vector<double>& scales,
                                          const std::vector<int>& members,
                                          const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  return duase::wrap_matrix(
      view_deviations(positions, view_positions(positions), scales, members, executor)
          .scatter(executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_deviation_squares(const Rcpp::List& positions,
                                          const std::vector<double>& scales,
                                          const std::vector<int>& members,
                                          const Rcpp::NumericMatrix& axes,
                                          const Rcpp::List& runner) {
  const duase::Positions view = view_positions(positions);
  require_intact(axes.nrow() == view.d && axes.ncol() == view.d);
  const duase::Matrix map = duase::copy_matrix(axes);
  Rcpp::NumericMatrix squares(static_cast<int>(view.nodes), view.d);
  duase::Executor executor = duase::make_executor(runner);
  view_deviations(positions, view, scales, members, executor)
      .add_squares(map, executor, squares.begin());
  return squares;
}

// An empty `basis` or `noise` means none.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_slice_distances(const Rcpp::List& positions, const std::string& norm,
                                        const std::vector<double>& scales,
                                        const std::vector<double>& basis,
                                        const std::vector<double>& noise,
                                        const Rcpp::List& runner) {
  const duase::Positions view = view_positions(positions);
  duase::DistanceOptions options;
  if (norm == "frobenius") options.norm = duase::Norm::kFrobenius;
  if (norm == "two_to_infinity") options.norm = duase::Norm::kTwoToInfinity;
  if (norm == "each_column") options.norm = duase::Norm::kEachColumn;
  options.scales = scales.data();
  options.basis = basis.empty() ? nullptr : basis.data();
  options.columns = basis.empty() ? view.d : basis.size() / view.d;
  options.noise = noise.empty() ? nullptr : noise.data();
  const std::optional<duase::Presence> presence = duase::presence_of_rows(positions);
  if (presence) options.presence = &*presence;
  require_intact(scales.size() == view.slices && basis.size() % view.d == 0);
  require_intact(noise.empty() || noise.size() == options.columns * options.columns * view.slices);

  const std::size_t sets = options.norm == duase::Norm::kEachColumn ? options.columns : 1;
  Rcpp::NumericVector distances(static_cast<R_xlen_t>(view.slices * (view.slices - 1) / 2 * sets));
  duase::Executor executor = duase::make_executor(runner);
  duase::slice_distances(view, options, executor, distances.begin());
  return distances;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_square_distances(const Rcpp::NumericVector& distances, int count,
                                         const Rcpp::List& runner) {
  require_intact(count > 0 && distances.size() == static_cast<R_xlen_t>(count) * (count - 1) / 2);
  Rcpp::NumericMatrix square(count, count);
  duase::Executor executor = duase::make_executor(runner);
  const double* next = distances.begin();
  for (int first = 0; first < count; ++first) {
    executor.poll();
    for (int second = first + 1; second < count; ++second) {
      square(first, second) = square(second, first) = *next++;
    }
  }
  return square;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_times_squared_distances(const Rcpp::NumericVector& distances, double unit,
                                                const std::vector<double>& x,
                                                const Rcpp::List& runner) {
  require_intact(!x.empty() &&
                 static_cast<std::size_t>(distances.size()) == x.size() * (x.size() - 1) / 2);
  duase::Executor executor = duase::make_executor(runner);
  return duase::times_squared_distances(distances.begin(), unit, x, executor);
}

// `neighbours` is 0 for the fewest that connect the graph.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_geodesics(const Rcpp::NumericMatrix& coordinates, int members, int neighbours,
                         bool mutual, const std::vector<int>& sources, const Rcpp::List& runner) {
  require_intact(members > 0 && members <= coordinates.nrow() && coordinates.ncol() == 2);
  require_intact(members <= duase::NeighbourGraph::kMostMembers);
  Rcpp::NumericMatrix lengths(coordinates.nrow(), static_cast<int>(sources.size()));
  duase::Executor executor = duase::make_executor(runner);
  const duase::NeighbourGraph graph(coordinates.begin(), coordinates.nrow(), members, mutual,
                                    executor);
  const int fewest = graph.fewest_neighbours();
  if (neighbours > 0 && neighbours < fewest) {
    throw duase::Error("`neighbours = " + std::to_string(neighbours) +
                       "` leaves the mirror in pieces. The smallest number that connects them is " +
                       std::to_string(fewest) + ".");
  }
  neighbours = std::max(neighbours, fewest);
  graph.find_geodesics(neighbours, from_zero(sources, members), executor, lengths.begin());
  return Rcpp::List::create(Rcpp::_["lengths"] = lengths, Rcpp::_["neighbours"] = neighbours);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_layer_parts(const Rcpp::List& network, const Rcpp::List& left,
                                    const std::vector<double>& inverses,
                                    const std::vector<double>& weights, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView edges = duase::view_network(network, executor);
  const duase::Positions view = view_positions(left);
  require_intact(static_cast<int>(view.nodes) == edges.shape.senders &&
                 static_cast<int>(view.slices) == edges.shape.layers &&
                 static_cast<int>(weights.size()) == edges.shape.times &&
                 static_cast<int>(inverses.size()) == view.d);
  return duase::layer_parts(edges, view, inverses.data(), weights.data(), executor);
}

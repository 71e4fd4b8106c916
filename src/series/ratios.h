#pragma once

#define EIGEN_DONT_PARALLELIZE
#define EIGEN_PERMANENTLY_DISABLE_STUPID_WARNINGS
#include <Eigen/Core>
#include <algorithm>
#include <vector>

#include "series/scan.h"

// What the scans of a whole series and of its latest periods share.
namespace duase {

constexpr std::size_t kSeriesPerTask = std::size_t{8} * kSeriesLanes;

using Tile = Eigen::Array<double, kSeriesLanes, Eigen::Dynamic>;
using Lanes = Eigen::Array<double, kSeriesLanes, 1>;

// Calls task(first series, number of series, their centred values). One thread sees all the tiles
// of kSeriesPerTask in turn.
template <typename Task>
void for_tiles(const SeriesSet& series, const Periods& periods, Executor& executor,
               const Task& task) {
  const auto length = static_cast<Eigen::Index>(periods.count());
  const auto run = [&](std::size_t begin, std::size_t end) {
    Tile tile(kSeriesLanes, length);
    for (std::size_t first = begin; first < end; first += kSeriesLanes) {
      const int width = static_cast<int>(std::min<std::size_t>(kSeriesLanes, end - first));
      tile.setZero();
      for (int lane = 0; lane < width; ++lane) {
        const Eigen::Map<const Eigen::ArrayXd> values(series.values + (first + lane) * length,
                                                      length);
        tile.row(lane) = (values - values.mean()).transpose();
      }
      task(first, width, tile);
    }
  };
  executor.for_ranges(series.count, kSeriesPerTask, run);
}

// Single precision is enough for a score, and its logarithms are several times as fast.
using Scores = Eigen::ArrayXf;

constexpr float kLeastLeft = 1e-12F;

// What one motion says of every change in one series.
struct Term {
  double weight;  // its log probability with no change
  double best;    // and with the likeliest change
  Scores left;    // the share of the sum of squares that each change leaves
};

// A motion whose log probability is this far behind the likeliest one's, both without a change and
// with one, is left out of a series' average.
inline bool is_unlikely(double without, double with) {
  constexpr double kUnlikely = 1.5;
  return without < -kUnlikely && with < -kUnlikely;
}

// Bartlett's correction keeps a likelihood ratio near its chi-squared law in short series.
inline double ratio_power(int freedom) { return std::max(freedom - 1.5, 0.0) / 2; }

// One series' log(1 - touched + touched L) for every change, as in Scan. `terms` is overwritten.
Scores series_scores(std::vector<Term>& terms, double power, const MotionModel& model);

}  // namespace duase

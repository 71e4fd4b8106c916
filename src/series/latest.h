#pragma once

#include <vector>

#include "series/scan.h"

namespace duase {

// Each of the last `ends` periods is asked about changes that began in it or in the `lags` - 1
// periods before it.
struct Lookback {
  int ends;
  int lags;
};

// The scores of scan_series() for those changes, as if the series stopped at each end. There a
// series' weight is its sum of squares under the first motion, to the power `weight_power`. The
// model's prior gives the shares of the motions, which are not learnt again.
struct LatestScan {
  std::vector<double> scores;   // lags x ends x signatures, with weights that add up to 1
  std::vector<double> squares;  // for each end, the sum of the weights' squares
  std::vector<double> cubes;
};

LatestScan scan_latest(const SeriesSet& series, const Periods& periods, const MotionModel& model,
                       const std::vector<Signature>& signatures, Lookback lookback,
                       double weight_power, Executor& executor);

}  // namespace duase

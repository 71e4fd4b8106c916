#pragma once

#include <cstdint>
#include <vector>

#include "embedding/active.h"
#include "embedding/factor.h"

namespace duase {

// A receiver's usual position is its mean over the times, in which the mean of all receivers counts
// as one more time.
class UsualPositions {
 public:
  explicit UsualPositions(const ActiveSet& columns);

  // Gives each column the usual position of its receiver.
  void find(const Factor& right, Factor& by_column, Executor& executor) const;

 private:
  // Receivers are taken in groups, whose sums stay in the cache while their columns go by.
  Range receivers_of(std::size_t group) const {
    return {counts_.size() * group / groups_, counts_.size() * (group + 1) / groups_};
  }
  // Calls step(column, receiver, axis) for the columns of a group.
  template <typename Step>
  void for_each_entry(std::size_t group, const Factor& factor, const Step& step) const;

  std::vector<std::uint32_t> receiver_of_;
  std::vector<int> counts_;  // of each receiver's columns
  std::size_t groups_;
  std::vector<std::vector<Range>> columns_;  // for each group and time
};

}  // namespace duase

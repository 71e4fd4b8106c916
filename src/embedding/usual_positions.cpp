#include "embedding/usual_positions.h"

#include <algorithm>

namespace duase {
namespace {

constexpr std::size_t kMostGroups = 64;
// Shorter stretches of columns are slow to read.
constexpr std::size_t kFewestColumnsTogether = 256;

}  // namespace

UsualPositions::UsualPositions(const ActiveSet& columns)
    : receiver_of_(columns.ids),
      counts_(columns.nodes),
      groups_(std::clamp<std::size_t>(columns.size() / columns.blocks / kFewestColumnsTogether, 1,
                                      kMostGroups)),
      columns_(groups_) {
  for (std::uint32_t& receiver : receiver_of_) ++counts_[receiver %= columns.nodes];
  for (std::size_t group = 0; group < groups_; ++group) {
    const Range receivers = receivers_of(group);
    for (int time = 0; time < columns.blocks; ++time) {
      const BlockPositions positions = columns.block_positions(time);
      columns_[group].push_back({positions[receivers.begin], positions[receivers.end]});
    }
  }
}

template <typename Step>
void UsualPositions::for_each_entry(std::size_t group, const Factor& factor,
                                    const Step& step) const {
  for (const Range columns : columns_[group]) {
    factor.for_each_entry(columns, [&](std::size_t column, std::size_t axis) {
      step(column, receiver_of_[column], axis);
    });
  }
}

void UsualPositions::find(const Factor& right, Factor& by_column, Executor& executor) const {
  Factor usual(counts_.size(), right.rank());
  Factor totals(groups_, right.rank());
  executor.for_each(groups_, [&](std::size_t group) {
    for_each_entry(group, right, [&](std::size_t column, std::size_t receiver, std::size_t axis) {
      usual[receiver][axis] += right[column][axis];
    });
    std::vector<double> total(usual.width());
    usual.for_each_entry(receivers_of(group), [&](std::size_t receiver, std::size_t axis) {
      total[axis] += usual[receiver][axis];
    });
    std::copy(total.begin(), total.end(), totals[group]);
  });
  std::vector<double> mean(usual.width());
  totals.for_each_entry({0, groups_}, [&](std::size_t group, std::size_t axis) {
    mean[axis] += totals[group][axis] / static_cast<double>(right.rows());
  });
  executor.for_each(groups_, [&](std::size_t group) {
    usual.for_each_entry(receivers_of(group), [&](std::size_t receiver, std::size_t axis) {
      usual[receiver][axis] = (usual[receiver][axis] + mean[axis]) / (counts_[receiver] + 1);
    });
    for_each_entry(group, right, [&](std::size_t column, std::size_t receiver, std::size_t axis) {
      by_column[column][axis] = usual[receiver][axis];
    });
  });
}

}  // namespace duase

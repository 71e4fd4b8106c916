#pragma once

#include <functional>
#include <vector>

#include "embedding/active.h"
#include "embedding/rows.h"
#include "network/presence.h"

namespace duase {

// The cells of a double unfolding that are unobserved: those in a row whose sender is absent at the
// column's time. A receiver that is absent has no column. There may be far more such cells than
// edges, so they are only ever summed over, by running totals along the times.
class Absences {
 public:
  Absences(const Presence& senders, const ActiveSides& active);

  // Whether every cell of an active row and column is observed.
  bool empty() const { return away_.stays.empty(); }

  // Adds to `sum` what some rows of one side contribute.
  using Add = std::function<void(const Rows& rows, double* sum)>;
  // Receives the total of the rows that some rows of the other side do not meet.
  using Use = std::function<void(const Rows& rows, const double* total)>;

  // Calls use() on the rows of each sender, or on the columns of each time, with the `size` numbers
  // that add() gives for the other side. Both are called from many threads.
  void sum_onto(Side side, std::size_t size, const Add& add, const Use& use,
                Executor& executor) const;

 private:
  void sum_onto_senders(std::size_t size, const Add& add, const Use& use, Executor& executor) const;
  void sum_onto_times(std::size_t size, const Add& add, const Use& use, Executor& executor) const;

  // The rows of a sender, or the columns of a time.
  Rows rows_of(Side side, std::size_t owner) const {
    const std::uint32_t* const rows = rows_[side].data();
    return {rows + starts_[side][owner], rows + starts_[side][owner + 1]};
  }
  std::size_t times() const { return starts_[kRight].size() - 1; }

  Presence away_;  // of the senders that have a row, as are their `starts_`
  std::array<std::vector<std::uint32_t>, 2> rows_;
  std::array<std::vector<std::size_t>, 2> starts_;
};

}  // namespace duase

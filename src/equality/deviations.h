#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/error.h"
#include "equality/comparison.h"

namespace duase {

// Under the null, a cell's mean in a group is the cell's level times the group's exposure. A value
// less that mean is a deviation.
class Exposure {
 public:
  Exposure(std::vector<double> by_group, const Comparison& comparison)
      : by_group_(std::move(by_group)) {
    if (by_group_.size() != static_cast<std::size_t>(comparison.groups)) {
      throw Error("The exposures do not match the slices.");
    }
    for (const double exposure : by_group_) {
      total_ += exposure;
      squares_ += exposure * exposure;
      cubes_ += exposure * exposure * exposure;
    }
  }

  double operator[](std::size_t group) const { return by_group_[group]; }
  std::size_t size() const { return by_group_.size(); }
  double total() const { return total_; }
  double squares() const { return squares_; }
  double cubes() const { return cubes_; }

 private:
  std::vector<double> by_group_;
  double total_ = 0;
  double squares_ = 0;
  double cubes_ = 0;
};

// Sums of powers of the exposures of the groups that have not been removed. Those are the groups
// with no edge, which are never visited.
class UnusedGroups {
 public:
  explicit UnusedGroups(const Exposure& exposure)
      : exposure_(&exposure),
        count_(exposure.size()),
        squares_(exposure.squares()),
        cubes_(exposure.cubes()) {}

  // Returns the group's exposure.
  double remove(std::size_t group) {
    const double exposure = (*exposure_)[group];
    --count_;
    squares_ -= exposure * exposure;
    cubes_ -= exposure * exposure * exposure;
    return exposure;
  }
  double squares() const { return count_ > 0 ? squares_ : 0; }
  double cubes() const { return count_ > 0 ? cubes_ : 0; }

 private:
  const Exposure* exposure_;
  std::size_t count_;
  double squares_;
  double cubes_;
};

// The groups in which a row has an edge, each with a slot, in the order in which they were met.
class UsedGroups {
 public:
  explicit UsedGroups(std::size_t groups) : slots_(groups, kNone) {}

  // Returns the group's slot.
  std::size_t add(std::size_t group) {
    if (slots_[group] == kNone) {
      slots_[group] = groups_.size();
      groups_.push_back(group);
    }
    return slots_[group];
  }
  std::size_t size() const { return groups_.size(); }
  std::size_t slot(std::size_t group) const { return slots_[group]; }
  std::size_t group(std::size_t slot) const { return groups_[slot]; }
  void clear() {
    for (const std::size_t group : groups_) slots_[group] = kNone;
    groups_.clear();
  }

 private:
  static constexpr std::size_t kNone = -1;

  std::vector<std::size_t> slots_;
  std::vector<std::size_t> groups_;
};

// A cell's level, and sums of powers of its deviations.
struct Spread {
  double level = 0;
  double squares = 0;
  double cubes = 0;
};

inline Spread spread_of(const CellIndex& index, const CellIndex::Cell& cell,
                        const Exposure& exposure) {
  constexpr double kRoundingError = 1e-11;  // of a sum over as many groups as there can be
  Spread spread;
  for (const auto* value = cell.begin; value != cell.end; ++value) spread.level += value->weight;
  const double level = spread.level /= exposure.total();
  UnusedGroups unused(exposure);
  for (const auto* value = cell.begin; value != cell.end; ++value) {
    const double deviation = value->weight - level * unused.remove(index.group(cell, *value));
    spread.squares += deviation * deviation;
    spread.cubes += deviation * deviation * deviation;
  }
  spread.squares += unused.squares() * level * level;
  spread.cubes -= unused.cubes() * level * level * level;
  const double rounding = kRoundingError * level;
  return spread.squares > rounding * rounding * exposure.squares() ? spread : Spread{};
}

}  // namespace duase

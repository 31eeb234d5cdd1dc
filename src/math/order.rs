//! Sorting by a number. Each type that the standard library sorts adds kilobytes to the page, so all go through one.

/// The items in rising order of `key`. Those that tie keep their order.
pub fn sorted_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    let keys: Vec<_> = items.iter().flatten().map(key).collect();
    places_in_order(&keys).into_iter().filter_map(|place| items[place].take()).collect()
}

fn places_in_order(keys: &[f64]) -> Vec<usize> {
    let mut places = Vec::from_iter(0..keys.len());
    places.sort_by(|&left, &right| keys[left].total_cmp(&keys[right]));
    places
}

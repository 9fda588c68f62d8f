//! Collections other than `Vec`.

//! Implements `generate bundle --fix`, which writes the safe fixes into the settings file.

mod search;

//! Protocols whose fields ignore byte boundaries, each against published bytes and an independent implementation.

mod adsb;
mod ais;
mod h264;
mod modbus;
mod support;

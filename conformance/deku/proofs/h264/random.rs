//! Parameter sets that take every branch of the syntax, within the limits of level 6.2.

use fastrand::Rng;
use protoenc::Computed;

use super::layout::*;

fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    rng.bool().then(|| make(rng))
}

/// A number of up to `bits` bits, with each length of its code as likely as the others.
fn number(rng: &mut Rng, bits: u32) -> u32 {
    let bits = rng.u32(..=bits);
    rng.u32(..1 << bits)
}

fn signed(rng: &mut Rng) -> i32 {
    number(rng, 30) as i32 * if rng.bool() { 1 } else { -1 }
}

/// One in `matrix_odds` of those that may have a scaling matrix has one.
pub fn sps(rng: &mut Rng, matrix_odds: u32) -> Sps {
    let (profile_idc, frame_mbs_only_flag) = (rng.choice([66, 77, 100, 110, 244]).unwrap(), rng.bool());
    Sps {
        profile_idc,
        constraint_flags: rng.u8(..64) << 2,
        level_idc: 62,
        seq_parameter_set_id: number(rng, 5) as u8,
        chroma: (profile_idc >= 100).then(|| chroma(rng, matrix_odds)),
        log2_max_frame_num_minus4: rng.u8(..=12),
        pic_order_cnt: match rng.u8(..3) {
            0 => PicOrderCnt::Explicit { log2_max_pic_order_cnt_lsb_minus4: rng.u8(..=12) },
            1 => PicOrderCnt::Cyclic {
                delta_pic_order_always_zero_flag: rng.bool(),
                offset_for_non_ref_pic: signed(rng),
                offset_for_top_to_bottom_field: signed(rng),
                offset_for_ref_frame: (0..number(rng, 3)).map(|_| signed(rng)).collect(),
            },
            _ => PicOrderCnt::DecodingOrder,
        },
        max_num_ref_frames: rng.u32(..=4),
        gaps_in_frame_num_value_allowed_flag: rng.bool(),
        pic_width_in_mbs_minus1: rng.u32(..240),
        pic_height_in_map_units_minus1: rng.u32(..135),
        frame_mbs_only_flag,
        mb_adaptive_frame_field_flag: !frame_mbs_only_flag && rng.bool(),
        direct_8x8_inference_flag: rng.bool(),
        frame_crop_offsets: maybe(rng, |rng| [(); 4].map(|()| number(rng, 3))),
        vui_parameters: maybe(rng, vui),
        rbsp_stop_one_bit: Computed,
    }
}

fn chroma(rng: &mut Rng, matrix_odds: u32) -> Chroma {
    use ChromaFormat::*;
    let chroma_format_idc = rng.choice([Monochrome, Yuv420, Yuv422, Yuv444]).unwrap();
    let lists = 0..if chroma_format_idc == Yuv444 { 12 } else { 8 };
    Chroma {
        chroma_format_idc,
        separate_colour_plane_flag: chroma_format_idc == Yuv444 && rng.bool(),
        bit_depth_luma_minus8: rng.u8(..=6),
        bit_depth_chroma_minus8: rng.u8(..=6),
        qpprime_y_zero_transform_bypass_flag: rng.bool(),
        seq_scaling_matrix: (rng.u32(..matrix_odds) == 0)
            .then(|| lists.map(|index| maybe(rng, |rng| scaling_list(rng, Scan::of_list(index)))).collect()),
    }
}

fn scaling_list(rng: &mut Rng, scan: Scan) -> ScalingList {
    let delta_scale = if rng.u8(..40) == 0 { scan.scale.wrapping_neg() as i8 } else { rng.i8(-4..12) };
    let scan = scan.after(delta_scale);
    ScalingList { delta_scale, more: scan.goes_on().then(|| scaling_list(rng, scan).into()) }
}

fn vui(rng: &mut Rng) -> Vui {
    let (nal_hrd_parameters, vcl_hrd_parameters) = (maybe(rng, hrd), maybe(rng, hrd));
    Vui {
        aspect_ratio: maybe(rng, |rng| match rng.u8(..3) {
            0 => AspectRatio::Extended { sar_width: rng.u16(..), sar_height: rng.u16(..) },
            1 => AspectRatio::Listed(1),
            _ => AspectRatio::Listed(rng.u8(17..255)),
        }),
        overscan_appropriate_flag: maybe(rng, Rng::bool),
        video_signal_type: maybe(rng, |rng| VideoSignalType {
            video_format: rng.u8(..8),
            video_full_range_flag: rng.bool(),
            colour_description: maybe(rng, |rng| [(); 3].map(|()| rng.u8(..))),
        }),
        chroma_sample_loc_types: maybe(rng, |rng| [rng.u32(..6), rng.u32(..6)]),
        timing_info: maybe(rng, |rng| Timing {
            num_units_in_tick: rng.u32(1..),
            time_scale: rng.u32(1..),
            fixed_frame_rate_flag: rng.bool(),
        }),
        low_delay_hrd_flag: (nal_hrd_parameters.is_some() || vcl_hrd_parameters.is_some()).then(|| rng.bool()),
        nal_hrd_parameters,
        vcl_hrd_parameters,
        pic_struct_present_flag: rng.bool(),
        bitstream_restriction: maybe(rng, |rng| Restriction {
            motion_vectors_over_pic_boundaries_flag: rng.bool(),
            max_bytes_per_pic_denom: rng.u32(..=16),
            max_bits_per_mb_denom: rng.u32(..=16),
            log2_max_mv_length_horizontal: rng.u32(..16),
            log2_max_mv_length_vertical: rng.u32(..16),
            max_num_reorder_frames: rng.u32(..=4),
            max_dec_frame_buffering: rng.u32(4..=8),
        }),
    }
}

fn hrd(rng: &mut Rng) -> Hrd {
    let schedule = |rng: &mut Rng| Schedule {
        bit_rate_value_minus1: number(rng, 31),
        cpb_size_value_minus1: number(rng, 31),
        cbr_flag: rng.bool(),
    };
    Hrd {
        cpb_cnt_minus1: Computed,
        bit_rate_scale: rng.u8(..16),
        cpb_size_scale: rng.u8(..16),
        schedules: (0..=number(rng, 2)).map(|_| schedule(rng)).collect(),
        initial_cpb_removal_delay_length_minus1: rng.u8(..32),
        cpb_removal_delay_length_minus1: rng.u8(..32),
        dpb_output_delay_length_minus1: rng.u8(..32),
        time_offset_length: rng.u8(..32),
    }
}

//! H.264's sequence parameter set (7.3.2.1.1) with its video usability information (E.1), after emulation prevention
//! has been taken out. Fields have the standard's names. The benchmarks measure this layout too.

use protoenc::{Computed, WireDecode, WireEncode};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Sps {
    pub profile_idc: u8,
    pub constraint_flags: u8,
    pub level_idc: u8,
    #[wire(repr = exp_golomb)]
    pub seq_parameter_set_id: u8,
    #[wire(some_if = matches!(profile_idc, 44 | 83 | 86 | 100 | 110 | 118 | 122 | 128 | 134 | 135 | 138 | 139 | 244))]
    pub chroma: Option<Chroma>,
    #[wire(repr = exp_golomb)]
    pub log2_max_frame_num_minus4: u8,
    pub pic_order_cnt: PicOrderCnt,
    #[wire(repr = exp_golomb)]
    pub max_num_ref_frames: u32,
    #[wire(repr = u1)]
    pub gaps_in_frame_num_value_allowed_flag: bool,
    #[wire(repr = exp_golomb)]
    pub pic_width_in_mbs_minus1: u32,
    #[wire(repr = exp_golomb)]
    pub pic_height_in_map_units_minus1: u32,
    #[wire(repr = u1)]
    pub frame_mbs_only_flag: bool,
    #[wire(when = !frame_mbs_only_flag, repr = u1)]
    pub mb_adaptive_frame_field_flag: bool,
    #[wire(repr = u1)]
    pub direct_8x8_inference_flag: bool,
    /// Left, right, top and bottom.
    #[wire(flag = u1, each(repr = exp_golomb))]
    pub frame_crop_offsets: Option<[u32; 4]>,
    #[wire(flag = u1)]
    pub vui_parameters: Option<Vui>,
    #[wire(value = 1, repr = u1, align_after = 1)]
    pub rbsp_stop_one_bit: Computed,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Chroma {
    #[wire(repr = exp_golomb)]
    pub chroma_format_idc: ChromaFormat,
    #[wire(when = *chroma_format_idc == ChromaFormat::Yuv444, repr = u1)]
    pub separate_colour_plane_flag: bool,
    #[wire(repr = exp_golomb)]
    pub bit_depth_luma_minus8: u8,
    #[wire(repr = exp_golomb)]
    pub bit_depth_chroma_minus8: u8,
    #[wire(repr = u1)]
    pub qpprime_y_zero_transform_bypass_flag: bool,
    #[wire(flag = u1, count_is = if *chroma_format_idc == ChromaFormat::Yuv444 { 12 } else { 8 })]
    #[wire(each(flag = u1, ctx = Scan::of_list(index)))]
    pub seq_scaling_matrix: Option<Vec<Option<ScalingList>>>,
}

#[derive(WireEncode, WireDecode, Clone, Copy, Debug, PartialEq)]
pub enum ChromaFormat {
    Monochrome = 0,
    Yuv420 = 1,
    Yuv422 = 2,
    Yuv444 = 3,
}

/// Differences, until the list is full or they add up to a scale of zero. The context carries the sum along.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits, ctx = Scan)]
pub struct ScalingList {
    #[wire(repr = signed_exp_golomb)]
    pub delta_scale: i8,
    #[wire(some_if = ctx.after(*delta_scale).goes_on(), ctx = ctx.after(*delta_scale))]
    pub more: Option<Box<ScalingList>>,
}

#[derive(Clone, Copy)]
pub struct Scan {
    pub scale: u8,
    pub left: u8,
}

impl Scan {
    pub fn of_list(index: usize) -> Self {
        Self { scale: 8, left: if index < 6 { 16 } else { 64 } }
    }

    pub fn after(self, delta_scale: i8) -> Self {
        Self { scale: self.scale.wrapping_add_signed(delta_scale), left: self.left - 1 }
    }

    pub fn goes_on(self) -> bool {
        self.scale != 0 && self.left != 0
    }
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits, tag_type = exp_golomb)]
pub enum PicOrderCnt {
    Explicit {
        #[wire(repr = exp_golomb)]
        log2_max_pic_order_cnt_lsb_minus4: u8,
    },
    Cyclic {
        #[wire(repr = u1)]
        delta_pic_order_always_zero_flag: bool,
        #[wire(repr = signed_exp_golomb)]
        offset_for_non_ref_pic: i32,
        #[wire(repr = signed_exp_golomb)]
        offset_for_top_to_bottom_field: i32,
        #[wire(count = exp_golomb, max = 255, each(repr = signed_exp_golomb))]
        offset_for_ref_frame: Vec<i32>,
    },
    DecodingOrder,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Vui {
    #[wire(flag = u1)]
    pub aspect_ratio: Option<AspectRatio>,
    #[wire(flag = u1, repr = u1)]
    pub overscan_appropriate_flag: Option<bool>,
    #[wire(flag = u1)]
    pub video_signal_type: Option<VideoSignalType>,
    /// Of the top field and of the bottom field.
    #[wire(flag = u1, each(repr = exp_golomb))]
    pub chroma_sample_loc_types: Option<[u32; 2]>,
    #[wire(flag = u1)]
    pub timing_info: Option<Timing>,
    #[wire(flag = u1)]
    pub nal_hrd_parameters: Option<Hrd>,
    #[wire(flag = u1)]
    pub vcl_hrd_parameters: Option<Hrd>,
    #[wire(some_if = nal_hrd_parameters.is_some() || vcl_hrd_parameters.is_some(), repr = u1)]
    pub low_delay_hrd_flag: Option<bool>,
    #[wire(repr = u1)]
    pub pic_struct_present_flag: bool,
    #[wire(flag = u1)]
    pub bitstream_restriction: Option<Restriction>,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits, tag_type = u8)]
pub enum AspectRatio {
    #[wire(tag = 255)]
    Extended { sar_width: u16, sar_height: u16 },
    #[wire(other)]
    Listed(u8),
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct VideoSignalType {
    #[wire(repr = u3)]
    pub video_format: u8,
    #[wire(repr = u1)]
    pub video_full_range_flag: bool,
    /// The primaries, the transfer characteristics and the matrix coefficients.
    #[wire(flag = u1)]
    pub colour_description: Option<[u8; 3]>,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Timing {
    pub num_units_in_tick: u32,
    pub time_scale: u32,
    #[wire(repr = u1)]
    pub fixed_frame_rate_flag: bool,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Hrd {
    #[wire(count_of = schedules, repr = exp_golomb, bias = -1, max = 32)]
    pub cpb_cnt_minus1: Computed,
    #[wire(repr = u4)]
    pub bit_rate_scale: u8,
    #[wire(repr = u4)]
    pub cpb_size_scale: u8,
    pub schedules: Vec<Schedule>,
    #[wire(repr = u5)]
    pub initial_cpb_removal_delay_length_minus1: u8,
    #[wire(repr = u5)]
    pub cpb_removal_delay_length_minus1: u8,
    #[wire(repr = u5)]
    pub dpb_output_delay_length_minus1: u8,
    #[wire(repr = u5)]
    pub time_offset_length: u8,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits, each(repr = exp_golomb))]
pub struct Schedule {
    pub bit_rate_value_minus1: u32,
    pub cpb_size_value_minus1: u32,
    #[wire(repr = u1)]
    pub cbr_flag: bool,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits, each(repr = exp_golomb))]
pub struct Restriction {
    #[wire(repr = u1)]
    pub motion_vectors_over_pic_boundaries_flag: bool,
    pub max_bytes_per_pic_denom: u32,
    pub max_bits_per_mb_denom: u32,
    pub log2_max_mv_length_horizontal: u32,
    pub log2_max_mv_length_vertical: u32,
    pub max_num_reorder_frames: u32,
    pub max_dec_frame_buffering: u32,
}

//! Each of our values as h264-reader holds it.

use std::iter::successors;

use h264_reader::nal::sps as their;

use super::layout::*;

pub fn sps(ours: &Sps) -> their::SeqParameterSet {
    their::SeqParameterSet {
        profile_idc: ours.profile_idc.into(),
        constraint_flags: ours.constraint_flags.into(),
        level_idc: ours.level_idc,
        seq_parameter_set_id: their::SeqParamSetId::from_u32(ours.seq_parameter_set_id.into()).unwrap(),
        chroma_info: ours.chroma.as_ref().map(chroma).unwrap_or_default(),
        log2_max_frame_num_minus4: ours.log2_max_frame_num_minus4,
        pic_order_cnt: pic_order_cnt(&ours.pic_order_cnt),
        max_num_ref_frames: ours.max_num_ref_frames,
        gaps_in_frame_num_value_allowed_flag: ours.gaps_in_frame_num_value_allowed_flag,
        pic_width_in_mbs_minus1: ours.pic_width_in_mbs_minus1,
        pic_height_in_map_units_minus1: ours.pic_height_in_map_units_minus1,
        frame_mbs_flags: match ours.frame_mbs_only_flag {
            true => their::FrameMbsFlags::Frames,
            false => their::FrameMbsFlags::Fields { mb_adaptive_frame_field_flag: ours.mb_adaptive_frame_field_flag },
        },
        direct_8x8_inference_flag: ours.direct_8x8_inference_flag,
        frame_cropping: ours.frame_crop_offsets.map(|[left_offset, right_offset, top_offset, bottom_offset]| {
            their::FrameCropping { left_offset, right_offset, top_offset, bottom_offset }
        }),
        vui_parameters: ours.vui_parameters.as_ref().map(vui),
    }
}

fn chroma(ours: &Chroma) -> their::ChromaInfo {
    use their::ChromaFormat::*;
    their::ChromaInfo {
        chroma_format: [Monochrome, YUV420, YUV422, YUV444][ours.chroma_format_idc as usize],
        separate_colour_plane_flag: ours.separate_colour_plane_flag,
        bit_depth_luma_minus8: ours.bit_depth_luma_minus8,
        bit_depth_chroma_minus8: ours.bit_depth_chroma_minus8,
        qpprime_y_zero_transform_bypass_flag: ours.qpprime_y_zero_transform_bypass_flag,
        scaling_matrix: ours.seq_scaling_matrix.as_ref().map(|lists| {
            Box::new(their::SeqScalingMatrix {
                scaling_lists4x4: their::ScalingLists4x4(scales(&lists[..6])),
                scaling_lists8x8: match &lists[6..] {
                    luma @ [_, _] => their::ScalingLists8x8::Y(scales(luma)),
                    all => their::ScalingLists8x8::YCbCr(scales(all)),
                },
            })
        }),
    }
}

fn scales<const LISTS: usize, const LEN: usize>(lists: &[Option<ScalingList>]) -> [Option<[u8; LEN]>; LISTS] {
    std::array::from_fn(|index| {
        let (mut scales, mut last) = ([0; LEN], 8u8);
        for (at, list) in successors(Some(lists[index].as_ref()?), |list| list.more.as_deref()).enumerate() {
            last = last.wrapping_add_signed(list.delta_scale);
            scales[at] = last;
        }
        Some(scales)
    })
}

fn pic_order_cnt(ours: &PicOrderCnt) -> their::PicOrderCntType {
    match *ours {
        PicOrderCnt::Explicit { log2_max_pic_order_cnt_lsb_minus4 } => {
            their::PicOrderCntType::TypeZero { log2_max_pic_order_cnt_lsb_minus4 }
        }
        PicOrderCnt::Cyclic {
            delta_pic_order_always_zero_flag,
            offset_for_non_ref_pic,
            offset_for_top_to_bottom_field,
            ref offset_for_ref_frame,
        } => their::PicOrderCntType::TypeOne {
            delta_pic_order_always_zero_flag,
            offset_for_non_ref_pic,
            offset_for_top_to_bottom_field,
            offsets_for_ref_frame: offset_for_ref_frame.clone(),
        },
        PicOrderCnt::DecodingOrder => their::PicOrderCntType::TypeTwo,
    }
}

fn vui(ours: &Vui) -> their::VuiParameters {
    their::VuiParameters {
        aspect_ratio_info: ours.aspect_ratio.as_ref().map(|ratio| match *ratio {
            AspectRatio::Extended { sar_width, sar_height } => their::AspectRatioInfo::Extended(sar_width, sar_height),
            AspectRatio::Listed(1) => their::AspectRatioInfo::Ratio1_1,
            AspectRatio::Listed(number) => their::AspectRatioInfo::Reserved(number),
        }),
        overscan_appropriate: match ours.overscan_appropriate_flag {
            None => their::OverscanAppropriate::Unspecified,
            Some(true) => their::OverscanAppropriate::Appropriate,
            Some(false) => their::OverscanAppropriate::Inappropriate,
        },
        video_signal_type: ours.video_signal_type.as_ref().map(video_signal_type),
        chroma_loc_info: ours.chroma_sample_loc_types.map(|[top, bottom]| their::ChromaLocInfo {
            chroma_sample_loc_type_top_field: top,
            chroma_sample_loc_type_bottom_field: bottom,
        }),
        timing_info: ours.timing_info.as_ref().map(|ours| their::TimingInfo {
            num_units_in_tick: ours.num_units_in_tick,
            time_scale: ours.time_scale,
            fixed_frame_rate_flag: ours.fixed_frame_rate_flag,
        }),
        nal_hrd_parameters: ours.nal_hrd_parameters.as_ref().map(hrd),
        vcl_hrd_parameters: ours.vcl_hrd_parameters.as_ref().map(hrd),
        low_delay_hrd_flag: ours.low_delay_hrd_flag,
        pic_struct_present_flag: ours.pic_struct_present_flag,
        bitstream_restrictions: ours.bitstream_restriction.as_ref().map(|ours| their::BitstreamRestrictions {
            motion_vectors_over_pic_boundaries_flag: ours.motion_vectors_over_pic_boundaries_flag,
            max_bytes_per_pic_denom: ours.max_bytes_per_pic_denom,
            max_bits_per_mb_denom: ours.max_bits_per_mb_denom,
            log2_max_mv_length_horizontal: ours.log2_max_mv_length_horizontal,
            log2_max_mv_length_vertical: ours.log2_max_mv_length_vertical,
            max_num_reorder_frames: ours.max_num_reorder_frames,
            max_dec_frame_buffering: ours.max_dec_frame_buffering,
        }),
    }
}

fn video_signal_type(ours: &VideoSignalType) -> their::VideoSignalType {
    use their::VideoFormat::*;
    let formats = [Component, PAL, NTSC, SECAM, MAC, Unspecified, Reserved(6), Reserved(7)];
    their::VideoSignalType {
        video_format: formats[usize::from(ours.video_format)].clone(),
        video_full_range_flag: ours.video_full_range_flag,
        colour_description: ours.colour_description.map(
            |[colour_primaries, transfer_characteristics, matrix_coefficients]| their::ColourDescription {
                colour_primaries,
                transfer_characteristics,
                matrix_coefficients,
            },
        ),
    }
}

fn hrd(ours: &Hrd) -> their::HrdParameters {
    let schedule = |&Schedule { bit_rate_value_minus1, cpb_size_value_minus1, cbr_flag }| their::CpbSpec {
        bit_rate_value_minus1,
        cpb_size_value_minus1,
        cbr_flag,
    };
    their::HrdParameters {
        bit_rate_scale: ours.bit_rate_scale,
        cpb_size_scale: ours.cpb_size_scale,
        cpb_specs: ours.schedules.iter().map(schedule).collect(),
        initial_cpb_removal_delay_length_minus1: ours.initial_cpb_removal_delay_length_minus1,
        cpb_removal_delay_length_minus1: ours.cpb_removal_delay_length_minus1,
        dpb_output_delay_length_minus1: ours.dpb_output_delay_length_minus1,
        time_offset_length: ours.time_offset_length,
    }
}

// Sends messages back to back into one core. Prints the cycle of the first beat and of each digest.
// It shares nothing with the product's bench. lengths.hex has the messages' bytes, and then END.
// With LANES above 1, each length is a message for every lane, and the lanes take turns word by word.
module rate_bench;
  parameter BEAT_BYTES = 8, WORD_BYTES = 8, LANES = 1;
  localparam WARM_UP = 600, PATIENCE = 100_000, END = 32'hffff_ffff;
  reg [31:0] lengths[0:65535];
  initial $readmemh("lengths.hex", lengths);

  reg clk = 0;
  always #1 clk = ~clk;

  integer cycle = 0, length = 0, next = 0, sent = 0, lane = 0, open = 0, key_words = 0, quiet = 0;
  reg valid = 0, began = 0;
  wire ready, digest, key_written;
  wire [31:0] left = length - sent;
  wire last = left <= BEAT_BYTES;
  wire [BEAT_BYTES-1:0] keep = ~({BEAT_BYTES{1'b1}} << (last ? left : BEAT_BYTES));
  wire writes_key = cycle > 10 && key_words < WORD_BYTES / 2;

  top core (
`ifdef HAS_KEEP
      .s_axis_tkeep(keep),
`endif
`ifdef HAS_REGISTERS
      .s_axi_awvalid(writes_key), .s_axi_wvalid(writes_key), .s_axi_awready(key_written),
      .s_axi_awaddr(4 * key_words), .s_axi_wdata(32'd1), .s_axi_wstrb(4'hf), .s_axi_bready(1'b1),
      .s_axi_arvalid(1'b0), .s_axi_rready(1'b1),
`else
      .key({2*WORD_BYTES{8'h01}}),
`endif
      .clk(clk), .rst(cycle < 2), .s_axis_tvalid(valid), .s_axis_tready(ready),
      .s_axis_tdata({BEAT_BYTES{8'h5a}}), .s_axis_tlast(last), .s_axis_tid(lane),
      .m_axis_tvalid(digest), .m_axis_tready(1'b1));

  wire beat = valid && ready;
  wire word_ends = last || (sent + BEAT_BYTES) % WORD_BYTES == 0;

  always @(posedge clk) begin
    cycle <= cycle + 1;
    if (writes_key && key_written) key_words <= key_words + 1;
    if (beat) begin
      if (!began) $display("%0d", cycle);
      began <= 1;
      sent <= sent + BEAT_BYTES;
      if (word_ends) begin
        lane <= (lane + 1) % LANES;
        if (lane < LANES - 1) sent <= sent - sent % WORD_BYTES;
      end
    end
    if (cycle == WARM_UP || beat && last && lane == LANES - 1) begin
      valid <= lengths[next] != END;
      length <= lengths[next];
      next <= next + 1;
      sent <= 0;
    end
    // A core that has stopped, or gives X, must fail the test and not hang it.
    quiet <= (beat || digest) === 1'b1 ? 0 : quiet + 1;
    if (quiet == PATIENCE) $finish;
    if (cycle > WARM_UP) begin
      if (digest) $display("%0d", cycle);
      open <= open + (beat && last) - digest;
      if (!valid && open == 0) $finish;
    end
  end
endmodule

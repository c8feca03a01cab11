-- Every kind of gate that GHDL makes, each on a part of `q`.
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity swap is
  generic (N : positive);
  port (reg : in unsigned(N - 1 downto 0); none : in unsigned(-1 downto 0); wire : out unsigned;
        unassigned : out unsigned(7 downto 0) := (others => '1'));
end;
architecture rtl of swap is begin
  wire <= reg(0) & none & reg(N - 1 downto 1);
end;

library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity operators is
  port (clk : in std_logic; d : in unsigned(23 downto 0); q : out unsigned(383 downto 0));
end;
architecture rtl of operators is
  subtype byte is unsigned(7 downto 0);
  type bytes is array (natural range <>) of byte;
  constant ROM : bytes(0 to 7) := (x"11", x"2f", x"c3", x"04", x"95", x"e6", x"77", x"a8");
  signal r : bytes(0 to 39) := (others => x"5a");
  signal a, b, divisor : byte;
  signal sa, sb : signed(7 downto 0);
  signal i, j : natural range 0 to 7;
  signal ram : bytes(7 downto 0) := ROM;
  signal reset : std_logic := '0';
  signal held, counted, fallen : byte := x"c5";
begin
  a <= d(7 downto 0); b <= d(15 downto 8); divisor <= b or x"01";
  sa <= signed(a); sb <= signed(divisor);
  i <= to_integer(d(18 downto 16)); j <= to_integer(d(21 downto 19));
  reset <= d(22) and d(23) and d(0) when falling_edge(clk);  -- A gate's output would glitch.

  r(0) <= (a and b) xor (a nor x"0f"); r(1) <= (a nand b) xnor (not b);
  r(2) <= a + b; r(3) <= a - b; r(4) <= unsigned(-sa); r(5) <= unsigned(abs sa);
  r(6) <= resize(shift_right(a * b, 8), 8); r(7) <= unsigned(resize(shift_right(sa * sb, 8), 8));
  r(8) <= a / divisor; r(9) <= a mod divisor;
  r(10) <= unsigned(sa / sb); r(11) <= unsigned(sa mod sb); r(12) <= unsigned(sa rem sb);
  r(13) <= shift_left(a, i); r(14) <= shift_right(a, i); r(15) <= unsigned(shift_right(sa, i));
  r(16) <= rotate_left(a, i); r(17) <= rotate_right(a, i);
  r(18) <= (a ?< b) & (a ?<= b) & (a ?> b) & (a ?>= b) & (sa ?< sb) & (sa ?<= sb) & (sa ?> sb) & (sa ?>= sb);
  r(19) <= (and a(1 downto 0)) & (or a(3 downto 2)) & (xor a) & (a(1 downto 0) ?= b(1 downto 0))
    & (a(1 downto 0) ?/= b(1 downto 0)) & a(i) & "10";
  r(20) <= minimum(a, b); r(21) <= maximum(a, b);
  r(22) <= unsigned(to_signed(minimum(to_integer(sa), to_integer(sb)), 8));
  r(23) <= unsigned(to_signed(maximum(to_integer(sa), -3), 8));
  r(24) <= unsigned(resize(sa(3 downto 0), 8)); r(25) <= ROM(i);
  with i select r(26) <= a when 1, b when 2 | 5, x"33" when 6, a xor b when others;
  process (all) begin r(27) <= a; r(27)(i) <= b(0); end process;
  turned : entity work.swap generic map (8) port map (a, (others => '0'), r(28), r(36));

  held <= x"3c" when reset = '1' else held + a when rising_edge(clk) and d(22) = '1';
  counted <= counted + 1 when rising_edge(clk);
  fallen <= counted xor fallen when falling_edge(clk);
  r(29) <= held; r(30) <= counted; r(31) <= fallen;

  -- A signal's read gives the old word, and a variable's, after the write, the new one.
  r(32) <= ram(j);
  process (clk)
    variable fresh, summed : bytes(0 to 7) := ROM;
  begin
    if rising_edge(clk) then
      if d(23) = '1' then ram(i) <= a; fresh(i) := b; summed(i) := a; end if;
      if d(22) = '1' then ram(to_integer(b(2 downto 0))) <= b; r(33) <= ram(j); end if;
      r(34) <= fresh(j);
      r(35) <= summed(j) + b;
    end if;
  end process;

  -- Nothing assigns the last parts of `r`, which keep their initial value.
  parts : for k in r'range generate q(8 * k + 7 downto 8 * k) <= r(k); end generate;
  q(383 downto 320) <= x"736f6d6570736575" xor (d & d & a & b);
end;

/* SPDX-License-Identifier: BSD-3-Clause */
/* Decodes z/Architecture. Bits are numbered from the left, as in its Principles of Operation. */
#include "access/instruction.h"

enum {
	FRAME_POINTER = 11,
	RETURN_ADDRESS = 14,
	STACK_POINTER = 15,
};

/* Where the operands are. Those from RX on have an address. */
enum format {
	RR,
	RRE,
	RRF, /* first = second OPERATION third */
	RI,
	RIE, /* first = third OPERATION immediate */
	RIL,
	RX,
	RXY,
	RS, /* no index; also S, SI, SIL, VRS and VSI */
	RSY,
	RELATIVE,
	VRV, /* the index is a vector */
	SS,
};

/* What becomes of the first operand, if it is a general register. Or an enum operation. */
enum effect {
	KEEP = OPERATION_ADVANCE + 1,
	CHANGE,
	CHANGE_PAIR,
	CHANGE_RANGE,
	CHANGE_ALL,
	SET,
	STORE,
	ADDRESS,
	COUNT_DOWN,
	ADD_TO_MEMORY,
	SET_MEMORY,
	ROTATE_AND_INSERT,
	IMMEDIATE_PART,
	STRING,
	EXECUTE,
	ADD = OPERATION_ADD,
	SUBTRACT = OPERATION_SUBTRACT,
	MULTIPLY = OPERATION_MULTIPLY,
	AND = OPERATION_AND,
	OR = OPERATION_OR,
	XOR = OPERATION_XOR,
	LEFT = OPERATION_SHIFT_LEFT,
	RIGHT = OPERATION_SHIFT_RIGHT,
	RIGHT_SIGNED = OPERATION_SHIFT_RIGHT_SIGNED,
};

enum {
	NARROW = 1, /* only the low half of the first operand changes */
	SIGNED = 2, /* the second operand is */
	STORES = 4,
	NO_ACCESS = 8, /* the address is just a number */
	MEDIUM = 16,
	LONG = 32,
};

/* An opcode is its first byte, and then its second part if it has one. */
struct opcodes {
	uint16_t first;
	uint16_t last;
	uint8_t format;
	uint8_t effect;
	uint8_t size; /* of the second operand; 0 if it varies or does not matter */
	uint8_t flags;
};

/* The first match counts. */
static const struct opcodes table[] = {
	{ 0xe302, 0xe302, RXY, SET, 8, 0 },		 /* ltg */
	{ 0xe304, 0xe304, RXY, SET, 8, 0 },		 /* lg */
	{ 0xe308, 0xe308, RXY, ADD, 8, 0 },		 /* ag */
	{ 0xe309, 0xe309, RXY, SUBTRACT, 8, 0 },	 /* sg */
	{ 0xe30d, 0xe30d, RXY, CHANGE_PAIR, 8, LONG },	 /* dsg */
	{ 0xe30a, 0xe30f, RXY, CHANGE, 8, 0 },		 /* alg, msg, lrvg */
	{ 0xe312, 0xe312, RXY, SET, 4, NARROW },	 /* lt */
	{ 0xe314, 0xe314, RXY, SET, 4, SIGNED },	 /* lgf */
	{ 0xe315, 0xe315, RXY, SET, 2, SIGNED },	 /* lgh */
	{ 0xe316, 0xe316, RXY, SET, 4, 0 },		 /* llgf */
	{ 0xe31d, 0xe31d, RXY, CHANGE_PAIR, 4, LONG },	 /* dsgf */
	{ 0xe317, 0xe31e, RXY, CHANGE, 4, 0 },		 /* llgt, agf, lrv */
	{ 0xe31f, 0xe31f, RXY, CHANGE, 2, 0 },		 /* lrvh */
	{ 0xe320, 0xe321, RXY, KEEP, 8, 0 },		 /* cg */
	{ 0xe324, 0xe325, RXY, STORE, 8, STORES },	 /* stg */
	{ 0xe32f, 0xe32f, RXY, KEEP, 8, STORES },	 /* strvg */
	{ 0xe330, 0xe331, RXY, KEEP, 4, 0 },		 /* cgf */
	{ 0xe332, 0xe332, RXY, SET, 4, SIGNED },	 /* ltgf */
	{ 0xe334, 0xe334, RXY, KEEP, 2, 0 },		 /* cgh */
	{ 0xe336, 0xe336, RXY, KEEP, 1, 0 },		 /* pfd */
	{ 0xe338, 0xe33c, RXY, CHANGE, 0, 0 },		 /* agh, lzrf */
	{ 0xe33e, 0xe33e, RXY, KEEP, 4, STORES },	 /* strv */
	{ 0xe33f, 0xe33f, RXY, KEEP, 2, STORES },	 /* strvh */
	{ 0xe350, 0xe350, RXY, STORE, 4, STORES },	 /* sty */
	{ 0xe358, 0xe358, RXY, SET, 4, NARROW },	 /* ly */
	{ 0xe35c, 0xe35c, RXY, CHANGE_PAIR, 4, MEDIUM }, /* mfy */
	{ 0xe351, 0xe35f, RXY, CHANGE, 4, 0 },		 /* ny, cy, ay */
	{ 0xe370, 0xe370, RXY, KEEP, 2, STORES },	 /* sthy */
	{ 0xe371, 0xe371, RXY, ADDRESS, 0, NO_ACCESS },	 /* lay */
	{ 0xe372, 0xe372, RXY, KEEP, 1, STORES },	 /* stcy */
	{ 0xe373, 0xe373, RXY, CHANGE, 1, 0 },		 /* icy */
	{ 0xe376, 0xe377, RXY, CHANGE, 1, 0 },		 /* lb */
	{ 0xe378, 0xe37c, RXY, CHANGE, 2, 0 },		 /* lhy, ahy */
	{ 0xe380, 0xe383, RXY, CHANGE, 8, 0 },		 /* ng, msgc */
	{ 0xe387, 0xe387, RXY, CHANGE_PAIR, 8, LONG },	 /* dlg */
	{ 0xe384, 0xe389, RXY, CHANGE_PAIR, 8, 0 },	 /* mlg, alcg */
	{ 0xe38e, 0xe38e, RXY, KEEP, 16, STORES },	 /* stpq */
	{ 0xe38f, 0xe38f, RXY, CHANGE_PAIR, 16, 0 },	 /* lpq */
	{ 0xe390, 0xe390, RXY, SET, 1, 0 },		 /* llgc */
	{ 0xe391, 0xe391, RXY, SET, 2, 0 },		 /* llgh */
	{ 0xe394, 0xe394, RXY, SET, 1, NARROW },	 /* llc */
	{ 0xe395, 0xe395, RXY, SET, 2, NARROW },	 /* llh */
	{ 0xe397, 0xe397, RXY, CHANGE_PAIR, 4, LONG },	 /* dl */
	{ 0xe396, 0xe39f, RXY, CHANGE_PAIR, 4, 0 },	 /* ml, alc */
	{ 0xe3c3, 0xe3c3, RXY, KEEP, 1, STORES },	 /* stch */
	{ 0xe3c7, 0xe3c7, RXY, KEEP, 2, STORES },	 /* sthh */
	{ 0xe3cb, 0xe3cb, RXY, KEEP, 4, STORES },	 /* stfh */
	{ 0xe3c0, 0xe3cf, RXY, CHANGE, 0, 0 },		 /* lfh */

	{ 0xb902, 0xb902, RRE, SET, 8, 0 },		 /* ltgr */
	{ 0xb904, 0xb904, RRE, SET, 8, 0 },		 /* lgr */
	{ 0xb908, 0xb908, RRE, ADD, 8, 0 },		 /* agr */
	{ 0xb909, 0xb909, RRE, SUBTRACT, 8, 0 },	 /* sgr */
	{ 0xb90a, 0xb90a, RRE, ADD, 8, 0 },		 /* algr */
	{ 0xb90c, 0xb90c, RRE, MULTIPLY, 8, MEDIUM },	 /* msgr */
	{ 0xb90d, 0xb90d, RRE, CHANGE_PAIR, 0, LONG },	 /* dsgr */
	{ 0xb914, 0xb914, RRE, SET, 4, SIGNED },	 /* lgfr */
	{ 0xb916, 0xb916, RRE, SET, 4, 0 },		 /* llgfr */
	{ 0xb918, 0xb918, RRE, ADD, 4, SIGNED },	 /* agfr */
	{ 0xb91a, 0xb91a, RRE, ADD, 4, 0 },		 /* algfr */
	{ 0xb91d, 0xb91d, RRE, CHANGE_PAIR, 0, LONG },	 /* dsgfr */
	{ 0xb91e, 0xb91e, RRE, CHANGE_ALL, 0, LONG },	 /* kmac */
	{ 0xb920, 0xb921, RRE, KEEP, 0, 0 },		 /* cgr */
	{ 0xb930, 0xb931, RRE, KEEP, 0, 0 },		 /* cgfr */
	{ 0xb928, 0xb93f, RRE, CHANGE_ALL, 0, LONG },	 /* ciphers, sorting and compression */
	{ 0xb980, 0xb980, RRE, AND, 8, 0 },		 /* ngr */
	{ 0xb981, 0xb981, RRE, OR, 8, 0 },		 /* ogr */
	{ 0xb982, 0xb982, RRE, XOR, 8, 0 },		 /* xgr */
	{ 0xb983, 0xb983, RRE, CHANGE_PAIR, 0, 0 },	 /* flogr */
	{ 0xb984, 0xb984, RRE, SET, 1, 0 },		 /* llgcr */
	{ 0xb985, 0xb985, RRE, SET, 2, 0 },		 /* llghr */
	{ 0xb986, 0xb986, RRE, CHANGE_PAIR, 0, MEDIUM }, /* mlgr */
	{ 0xb987, 0xb987, RRE, CHANGE_PAIR, 0, LONG },	 /* dlgr */
	{ 0xb990, 0xb993, RRE, CHANGE_ALL, 0, LONG },	 /* troo */
	{ 0xb996, 0xb997, RRE, CHANGE_PAIR, 0, LONG },	 /* dlr */
	{ 0xb9b0, 0xb9bf, RRE, CHANGE_ALL, 0, LONG },	 /* cu14, srstu */
	{ 0xb9e4, 0xb9e4, RRF, AND, 8, 0 },		 /* ngrk */
	{ 0xb9e8, 0xb9e8, RRF, ADD, 8, 0 },		 /* agrk */
	{ 0xb9e9, 0xb9e9, RRF, SUBTRACT, 8, 0 },	 /* sgrk */
	{ 0xb9ec, 0xb9ec, RRF, CHANGE_PAIR, 0, MEDIUM }, /* mgrk */
	{ 0xb9f8, 0xb9f8, RRF, ADD, 8, NARROW },	 /* ark */
	{ 0xb900, 0xb9ff, RRE, CHANGE, 0, 0 },

	{ 0xa500, 0xa50f, RI, IMMEDIATE_PART, 2, 0 },	      /* iill, nill, oill, llill */
	{ 0xa705, 0xa705, RI, CHANGE, 0, 0 },		      /* bras */
	{ 0xa706, 0xa706, RI, COUNT_DOWN, 0, NARROW },	      /* brct */
	{ 0xa707, 0xa707, RI, COUNT_DOWN, 0, 0 },	      /* brctg */
	{ 0xa708, 0xa708, RI, SET, 2, SIGNED | NARROW },      /* lhi */
	{ 0xa709, 0xa709, RI, SET, 2, SIGNED },		      /* lghi */
	{ 0xa70a, 0xa70a, RI, ADD, 2, SIGNED | NARROW },      /* ahi */
	{ 0xa70b, 0xa70b, RI, ADD, 2, SIGNED },		      /* aghi */
	{ 0xa70c, 0xa70c, RI, CHANGE, 0, MEDIUM },	      /* mhi */
	{ 0xa70d, 0xa70d, RI, MULTIPLY, 2, SIGNED | MEDIUM }, /* mghi */
	{ 0xa700, 0xa70f, RI, KEEP, 0, 0 },		      /* tmll, brc, chi */
	{ 0xc000, 0xc000, RELATIVE, ADDRESS, 0, NO_ACCESS },  /* larl */
	{ 0xc001, 0xc001, RIL, SET, 4, SIGNED },	      /* lgfi */
	{ 0xc004, 0xc004, RIL, KEEP, 0, 0 },		      /* brcl */
	{ 0xc00f, 0xc00f, RIL, SET, 4, 0 },		      /* llilf */
	{ 0xc208, 0xc208, RIL, ADD, 4, SIGNED },	      /* agfi */
	{ 0xc20a, 0xc20a, RIL, ADD, 4, 0 },		      /* algfi */
	{ 0xc20c, 0xc20f, RIL, KEEP, 0, 0 },		      /* cfi */
	{ 0xc000, 0xc20f, RIL, CHANGE, 0, 0 },		      /* brasl, nilf, afi */
	{ 0xc402, 0xc406, RELATIVE, CHANGE, 2, 0 },	      /* lhrl */
	{ 0xc407, 0xc407, RELATIVE, KEEP, 2, STORES },	      /* sthrl */
	{ 0xc408, 0xc408, RELATIVE, SET, 8, 0 },	      /* lgrl */
	{ 0xc40b, 0xc40b, RELATIVE, KEEP, 8, STORES },	      /* stgrl */
	{ 0xc40c, 0xc40e, RELATIVE, CHANGE, 4, 0 },	      /* lrl */
	{ 0xc40f, 0xc40f, RELATIVE, KEEP, 4, STORES },	      /* strl */
	{ 0xc600, 0xc600, RIL, EXECUTE, 0, 0 },		      /* exrl */
	{ 0xc602, 0xc607, RELATIVE, KEEP, 2, 0 },	      /* pfdrl, chrl */
	{ 0xc608, 0xc60a, RELATIVE, KEEP, 8, 0 },	      /* cgrl */
	{ 0xc60c, 0xc60f, RELATIVE, KEEP, 4, 0 },	      /* crl */
	{ 0xcc00, 0xcc0f, RIL, CHANGE, 0, 0 },		      /* aih */

	{ 0x0700, 0x0700, RR, KEEP, 0, 0 },	      /* bcr */
	{ 0x0d00, 0x0d00, RR, CHANGE, 0, 0 },	      /* basr */
	{ 0x0e00, 0x0e00, RR, STRING, 0, STORES },    /* mvcl */
	{ 0x0f00, 0x0f00, RR, STRING, 0, 0 },	      /* clcl */
	{ 0x1500, 0x1500, RR, KEEP, 0, 0 },	      /* clr */
	{ 0x1800, 0x1800, RR, SET, 8, NARROW },	      /* lr */
	{ 0x1900, 0x1900, RR, KEEP, 0, 0 },	      /* cr */
	{ 0x1a00, 0x1a00, RR, ADD, 8, NARROW },	      /* ar */
	{ 0x1b00, 0x1b00, RR, SUBTRACT, 8, NARROW },  /* sr */
	{ 0x1c00, 0x1d00, RR, CHANGE_PAIR, 0, LONG }, /* dr */
	{ 0x1000, 0x1f00, RR, CHANGE, 0, 0 },
	{ 0x2000, 0x3f00, RR, KEEP, 0, 0 },		   /* ldr */
	{ 0x4000, 0x4000, RX, KEEP, 2, STORES },	   /* sth */
	{ 0x4100, 0x4100, RX, ADDRESS, 0, NO_ACCESS },	   /* la */
	{ 0x4200, 0x4200, RX, KEEP, 1, STORES },	   /* stc */
	{ 0x4300, 0x4300, RX, CHANGE, 1, 0 },		   /* ic */
	{ 0x4700, 0x4700, RX, KEEP, 0, NO_ACCESS },	   /* bc */
	{ 0x4800, 0x4c00, RX, CHANGE, 2, 0 },		   /* lh, ah */
	{ 0x5000, 0x5000, RX, STORE, 4, STORES },	   /* st */
	{ 0x5500, 0x5500, RX, KEEP, 4, 0 },		   /* cl */
	{ 0x5800, 0x5800, RX, SET, 4, NARROW },		   /* l */
	{ 0x5900, 0x5900, RX, KEEP, 4, 0 },		   /* c */
	{ 0x5c00, 0x5d00, RX, CHANGE_PAIR, 4, LONG },	   /* d */
	{ 0x5400, 0x5f00, RX, CHANGE, 4, 0 },		   /* n, a */
	{ 0x6000, 0x6000, RX, KEEP, 8, STORES },	   /* std */
	{ 0x6700, 0x6f00, RX, KEEP, 8, 0 },		   /* ld */
	{ 0x7000, 0x7000, RX, KEEP, 4, STORES },	   /* ste */
	{ 0x7100, 0x7100, RX, CHANGE, 4, 0 },		   /* ms */
	{ 0x7800, 0x7f00, RX, KEEP, 4, 0 },		   /* le */
	{ 0x8400, 0x8500, RR, ADD, 8, NARROW },		   /* brxle */
	{ 0x8800, 0x8b00, RS, CHANGE, 0, NO_ACCESS },	   /* sll */
	{ 0x8c00, 0x8f00, RS, CHANGE_PAIR, 0, NO_ACCESS }, /* sldl */
	{ 0x9000, 0x9000, RS, KEEP, 0, STORES },	   /* stm */
	{ 0x9100, 0x9100, RS, KEEP, 1, 0 },		   /* tm */
	{ 0x9500, 0x9500, RS, KEEP, 1, 0 },		   /* cli */
	{ 0x9200, 0x9700, RS, KEEP, 1, STORES },	   /* mvi, oi */
	{ 0x9800, 0x9800, RS, CHANGE_RANGE, 0, 0 },	   /* lm */
	{ 0xa800, 0xa800, RR, STRING, 0, STORES },	   /* mvcle */
	{ 0xa900, 0xa900, RR, STRING, 0, 0 },		   /* clcle */
	{ 0xb222, 0xb222, RRE, CHANGE, 0, 0 },		   /* ipm */
	{ 0xb24e, 0xb252, RRE, CHANGE, 0, 0 },		   /* ear, msr */
	{ 0xb255, 0xb255, RRE, STRING, 0, STORES },	   /* mvst */
	{ 0xb25d, 0xb25e, RRE, STRING, 0, 0 },		   /* clst, srst */
	{ 0xb30d, 0xb30d, RRE, KEEP, 0, LONG },		   /* debr */
	{ 0xb314, 0xb316, RRE, KEEP, 0, LONG },		   /* sqdbr */
	{ 0xb31d, 0xb31d, RRE, KEEP, 0, LONG },		   /* ddbr */
	{ 0xb34c, 0xb34d, RRE, KEEP, 0, LONG },		   /* mxbr, dxbr */
	{ 0xb38c, 0xb38c, RRE, CHANGE, 0, MEDIUM },	   /* efpc */
	{ 0xb398, 0xb39e, RRE, CHANGE, 0, MEDIUM },	   /* cfdbr */
	{ 0xb3a8, 0xb3ae, RRE, CHANGE, 0, MEDIUM },	   /* cgdbr */
	{ 0xb3b8, 0xb3ba, RRE, CHANGE, 0, MEDIUM },	   /* cfdr */
	{ 0xb3c8, 0xb3cd, RRE, CHANGE, 0, MEDIUM },	   /* lgdr */
	{ 0xb3e1, 0xb3ef, RRE, CHANGE_PAIR, 0, LONG },	   /* decimal conversions */
	{ 0xb300, 0xb3ff, RRE, KEEP, 0, MEDIUM },
	{ 0xba00, 0xba00, RS, CHANGE, 4, STORES },	/* cs */
	{ 0xbb00, 0xbb00, RS, CHANGE_PAIR, 8, STORES }, /* cds */
	{ 0xbd00, 0xbd00, RS, KEEP, 0, 0 },		/* clm */
	{ 0xbe00, 0xbe00, RS, KEEP, 0, STORES },	/* stcm */
	{ 0xbf00, 0xbf00, RS, CHANGE, 0, 0 },		/* icm */
	{ 0xd500, 0xd500, SS, KEEP, 0, 0 },		/* clc */
	{ 0xd100, 0xd700, SS, KEEP, 0, STORES },	/* mvc, xc */
	{ 0xdc00, 0xdc00, SS, KEEP, 0, STORES },	/* tr */
	{ 0xe544, 0xe544, RS, KEEP, 2, STORES },	/* mvhhi */
	{ 0xe548, 0xe548, RS, SET_MEMORY, 8, STORES },	/* mvghi */
	{ 0xe54c, 0xe54c, RS, SET_MEMORY, 4, STORES },	/* mvhi */
	{ 0xe554, 0xe555, RS, KEEP, 2, 0 },		/* chhsi */
	{ 0xe558, 0xe559, RS, KEEP, 8, 0 },		/* cghsi */
	{ 0xe55c, 0xe55d, RS, KEEP, 4, 0 },		/* chsi */

	{ 0xeb04, 0xeb04, RSY, CHANGE_RANGE, 0, 0 },	     /* lmg */
	{ 0xeb0a, 0xeb0a, RSY, RIGHT_SIGNED, 0, NO_ACCESS }, /* srag */
	{ 0xeb0c, 0xeb0c, RSY, RIGHT, 0, NO_ACCESS },	     /* srlg */
	{ 0xeb0d, 0xeb0d, RSY, LEFT, 0, NO_ACCESS },	     /* sllg */
	{ 0xeb14, 0xeb14, RSY, CHANGE, 4, STORES },	     /* csy */
	{ 0xeb1c, 0xeb1d, RSY, CHANGE, 0, NO_ACCESS },	     /* rll */
	{ 0xeb20, 0xeb21, RSY, KEEP, 0, 0 },		     /* clmy */
	{ 0xeb24, 0xeb26, RSY, KEEP, 0, STORES },	     /* stmg */
	{ 0xeb2c, 0xeb2d, RSY, KEEP, 0, STORES },	     /* stcmy */
	{ 0xeb30, 0xeb30, RSY, CHANGE, 8, STORES },	     /* csg */
	{ 0xeb31, 0xeb3e, RSY, CHANGE_PAIR, 0, STORES },     /* cdsg */
	{ 0xeb51, 0xeb51, RSY, KEEP, 1, 0 },		     /* tmy */
	{ 0xeb55, 0xeb55, RSY, KEEP, 1, 0 },		     /* cliy */
	{ 0xeb52, 0xeb57, RSY, KEEP, 1, STORES },	     /* mviy, oiy */
	{ 0xeb6a, 0xeb6e, RSY, ADD_TO_MEMORY, 4, STORES },   /* asi */
	{ 0xeb7a, 0xeb7e, RSY, ADD_TO_MEMORY, 8, STORES },   /* agsi */
	{ 0xeb80, 0xeb81, RSY, CHANGE, 0, 0 },		     /* icmy */
	{ 0xeb90, 0xeb90, RSY, KEEP, 0, STORES },	     /* stmy */
	{ 0xeb96, 0xeb98, RSY, CHANGE_RANGE, 0, 0 },	     /* lmy */
	{ 0xebdc, 0xebdf, RSY, CHANGE, 0, NO_ACCESS },	     /* sllk */
	{ 0xebe2, 0xebe2, RSY, CHANGE, 8, 0 },		     /* locg */
	{ 0xebe3, 0xebe3, RSY, KEEP, 8, STORES },	     /* stocg */
	{ 0xebe4, 0xebea, RSY, CHANGE, 8, STORES },	     /* laag */
	{ 0xebf2, 0xebf2, RSY, CHANGE, 4, 0 },		     /* loc */
	{ 0xebf3, 0xebf3, RSY, KEEP, 4, STORES },	     /* stoc */
	{ 0xebf4, 0xebfa, RSY, CHANGE, 4, STORES },	     /* laa */
	{ 0xec44, 0xec45, RR, ADD, 8, 0 },		     /* brxlg */
	{ 0xec55, 0xec55, RIE, ROTATE_AND_INSERT, 0, 0 },    /* risbg */
	{ 0xec59, 0xec59, RIE, ROTATE_AND_INSERT, 0, 0 },    /* risbgn */
	{ 0xec42, 0xec5d, RIE, CHANGE, 0, 0 },		     /* lochi, rosbg */
	{ 0xecd8, 0xecd8, RIE, ADD, 2, SIGNED | NARROW },    /* ahik */
	{ 0xecd9, 0xecd9, RIE, ADD, 2, SIGNED },	     /* aghik */
	{ 0xecda, 0xecdb, RIE, CHANGE, 0, 0 },		     /* alhsik */
	{ 0xec64, 0xecff, RIE, KEEP, 0, 0 },		     /* cgrj, cij */
	{ 0xed0d, 0xed0d, RX, KEEP, 4, LONG },		     /* deb */
	{ 0xed10, 0xed12, RX, KEEP, 0, NO_ACCESS },	     /* tcdb */
	{ 0xed14, 0xed15, RX, KEEP, 0, LONG },		     /* sqdb */
	{ 0xed1d, 0xed1d, RX, KEEP, 8, LONG },		     /* ddb */
	{ 0xed18, 0xed1f, RX, KEEP, 8, 0 },		     /* adb, madb */
	{ 0xed08, 0xed17, RX, KEEP, 4, 0 },		     /* aeb */
	{ 0xed04, 0xed3f, RX, KEEP, 0, 0 },		     /* ldeb, lde */
	{ 0xed64, 0xed64, RXY, KEEP, 4, 0 },		     /* ley */
	{ 0xed65, 0xed65, RXY, KEEP, 8, 0 },		     /* ldy */
	{ 0xed66, 0xed66, RXY, KEEP, 4, STORES },	     /* stey */
	{ 0xed67, 0xed67, RXY, KEEP, 8, STORES },	     /* stdy */

	{ 0xe601, 0xe607, RX, KEEP, 0, 0 },	      /* vlbr */
	{ 0xe609, 0xe60f, RX, KEEP, 0, STORES },      /* vstbr */
	{ 0xe634, 0xe637, RS, KEEP, 0, 0 },	      /* vlrl */
	{ 0xe63c, 0xe63f, RS, KEEP, 0, STORES },      /* vstrl */
	{ 0xe706, 0xe706, RX, KEEP, 16, 0 },	      /* vl */
	{ 0xe700, 0xe707, RX, KEEP, 0, 0 },	      /* vleg, vlrep, vlbb */
	{ 0xe70e, 0xe70e, RX, KEEP, 16, STORES },     /* vst */
	{ 0xe708, 0xe70b, RX, KEEP, 0, STORES },      /* vsteg */
	{ 0xe712, 0xe713, VRV, KEEP, 0, 0 },	      /* vgeg */
	{ 0xe71a, 0xe71b, VRV, KEEP, 0, STORES },     /* vsceg */
	{ 0xe721, 0xe721, RS, CHANGE, 0, NO_ACCESS }, /* vlgv */
	{ 0xe727, 0xe727, RX, CHANGE, 0, NO_ACCESS }, /* lcbb */
	{ 0xe736, 0xe737, RS, KEEP, 0, 0 },	      /* vlm, vll */
	{ 0xe73e, 0xe73f, RS, KEEP, 0, STORES },      /* vstm, vstl */
	{ 0xe7ce, 0xe7ce, RR, KEEP, 0, LONG },	      /* vfsq */
	{ 0xe7e5, 0xe7e5, RR, KEEP, 0, LONG },	      /* vfd */
	{ 0xe700, 0xe7ff, RR, KEEP, 0, MEDIUM },

	{ 0x0000, 0xffff, RR, CHANGE_ALL, 0, LONG },
};

/* A word holds an instruction in the top of its low 48 bits. */
static unsigned int field(uint64_t word, int first, int bits)
{
	return (unsigned int)(word >> (48 - first - bits) & ((UINT64_C(1) << bits) - 1));
}

static int64_t signed_field(uint64_t word, int first, int bits)
{
	return (int64_t)(word << (16 + first)) >> (64 - bits);
}

static size_t length(const uint8_t *bytes, size_t size)
{
	static const uint8_t lengths[] = { 2, 4, 4, 6 };

	if (size == 0 || lengths[bytes[0] >> 6] > size)
		return 0;
	return lengths[bytes[0] >> 6];
}

static uint64_t read_word(const uint8_t *bytes, size_t size)
{
	const size_t count = length(bytes, size);
	uint64_t word = 0;

	for (size_t i = 0; i < count; i++)
		word |= (uint64_t)bytes[i] << (40 - 8 * i);
	return word;
}

static unsigned int opcode_of(uint64_t word)
{
	const unsigned int first = field(word, 0, 8);

	switch (first) {
	case 0xa5:
	case 0xa7:
	case 0xc0 ... 0xcc:
		return first << 8 | field(word, 12, 4);
	case 0xb2:
	case 0xb3:
	case 0xb9:
	case 0xe5:
		return field(word, 0, 16);
	case 0xe3:
	case 0xe6:
	case 0xe7:
	case 0xeb ... 0xed:
		return first << 8 | field(word, 40, 8);
	default:
		return first << 8;
	}
}

static const struct opcodes *look_up(uint64_t word)
{
	const unsigned int opcode = opcode_of(word);
	const struct opcodes *row = table;

	while (opcode < row->first || opcode > row->last)
		row++;
	return row;
}

/* In an address, register 0 stands for none. */
static struct sum address_at(uint64_t word, int first)
{
	if (field(word, first, 4) == 0)
		return sum_of_constant(field(word, first + 4, 12));
	return sum_of(field(word, first, 4), field(word, first + 4, 12));
}

static struct sum address_of(uint64_t word, enum format format)
{
	const unsigned int index = field(word, 12, 4);
	struct sum address = address_at(word, 16);

	if (format == RELATIVE)
		return sum_of(OPERAND_PC, signed_field(word, 16, 32) * 2);
	if (format == RXY || format == RSY)
		address.offset += signed_field(word, 32, 8) * 4096;
	if (format == VRV)
		address.index = sum_of_term(OPERAND_UNKNOWN, 0, 1).index;
	if ((format != RX && format != RXY) || index == 0)
		return address;
	if (!address.base.factor)
		return sum_of(index, address.offset);
	address.index = sum_of_term(index, 0, 1).index;
	return address;
}

static enum evfit_access kind_of(const struct opcodes *row)
{
	if (row->flags & STORES)
		return EVFIT_ACCESS_STORE;
	return EVFIT_ACCESS_LOAD;
}

static void add_accesses(uint64_t word, const struct opcodes *row, struct instruction *instruction)
{
	const unsigned int bytes = field(word, 8, 8) + 1;

	if (row->format < RX || row->flags & NO_ACCESS)
		return;
	if (row->format != SS) {
		instruction_accesses(instruction, kind_of(row), address_of(word, row->format),
				     row->size);
		return;
	}
	instruction_accesses(instruction, kind_of(row), address_at(word, 16), bytes);
	/* xc clears memory by naming it twice. */
	if (field(word, 16, 16) != field(word, 32, 16))
		instruction_accesses(instruction, EVFIT_ACCESS_LOAD, address_at(word, 32), bytes);
}

static unsigned int first_register(uint64_t word, const struct opcodes *row)
{
	if (row->format == RRE || row->format == RRF)
		return field(word, 24, 4);
	return field(word, 8, 4);
}

static struct sum left_operand(uint64_t word, const struct opcodes *row)
{
	if (row->format == RRF)
		return sum_of(field(word, 28, 4), 0);
	if (row->format == RIE || (row->format == RSY && row->flags & NO_ACCESS))
		return sum_of(field(word, 12, 4), 0);
	return sum_of(first_register(word, row), 0);
}

static struct sum right_operand(uint64_t word, const struct opcodes *row)
{
	int bits = row->size * 8 % 64;

	if (row->flags & SIGNED)
		bits = -bits;
	switch (row->format) {
	case RR:
		return sum_of_term(field(word, 12, 4), bits, 1);
	case RRE:
		return sum_of_term(field(word, 28, 4), bits, 1);
	case RRF:
		return sum_of_term(field(word, 16, 4), bits, 1);
	case RI:
	case RIE:
	case RIL:
		if (bits < 0)
			return sum_of_constant(signed_field(word, 16, -bits));
		return sum_of_constant(field(word, 16, bits));
	default:
		if (row->flags & NO_ACCESS)
			return address_of(word, row->format);
		return sum_of_term(OPERAND_MEMORY, bits, 1);
	}
}

/* When it zeroes the other bits, it is a shift and a mask. */
static void rotate_and_insert(uint64_t word, struct instruction *instruction)
{
	const unsigned int target = field(word, 8, 4), source = field(word, 12, 4);
	const unsigned int start = field(word, 18, 6), end = field(word, 26, 6);
	const unsigned int rotation = field(word, 34, 6);
	const uint64_t mask = (UINT64_MAX >> start) & (UINT64_MAX << (63 - end));

	instruction_writes(instruction, target);
	if (!field(word, 24, 1) || start > end)
		return;
	if (end + rotation <= 63)
		instruction_computes(instruction, target, false,
				     sum_of_term(source, 0, (int64_t)(UINT64_C(1) << rotation)),
				     OPERATION_AND, sum_of_constant((int64_t)mask));
	else if (end == 63 && start + rotation >= 64)
		instruction_computes(instruction, target, false,
				     sum_of_term(source, (int)(128 - start - rotation) % 64, 1),
				     OPERATION_SHIFT_RIGHT, sum_of_constant(64 - rotation));
}

/* An operation on one of the register's four halfwords. */
static void immediate_part(uint64_t word, struct instruction *instruction)
{
	const unsigned int target = field(word, 8, 4), shift = 48 - 16 * field(word, 14, 2);
	const uint64_t part = (uint64_t)field(word, 16, 16) << shift;
	const uint64_t others = ~(UINT64_C(0xffff) << shift);

	instruction_writes(instruction, target);
	if (field(word, 12, 2) == 1)
		instruction_computes(instruction, target, false, sum_of(target, 0), OPERATION_AND,
				     sum_of_constant((int64_t)(part | others)));
	if (field(word, 12, 2) == 3)
		instruction_sets(instruction, target, false, sum_of_constant((int64_t)part));
}

/* The long forms count lengths in the odd registers and end past the string. The others, in it. */
static void string(uint64_t word, const struct opcodes *row, struct instruction *instruction)
{
	const unsigned int first = first_register(word, row);
	const unsigned int second = right_operand(word, row).index.operand;
	const bool has_lengths = row->format == RR;

	instruction->interruptible = true;
	if (opcode_of(word) != 0xb25e) /* srst only searches the second */
		instruction_accesses(instruction, kind_of(row), sum_of(first, 0), 1);
	instruction_accesses(instruction, EVFIT_ACCESS_LOAD, sum_of(second, 0), 1);
	instruction_advances(instruction, first, has_lengths);
	instruction_advances(instruction, second, has_lengths);
	instruction_writes(instruction, first | has_lengths);
	instruction_writes(instruction, second | has_lengths);
}

/* Compilers put the instruction that it runs after the function. Its length is in a register. */
static void execute(const uint8_t *bytes, size_t size, struct instruction *instruction)
{
	const int64_t offset = signed_field(read_word(bytes, size), 16, 32) * 2;
	uint64_t word = 0;

	if (offset > 0 && (size_t)offset < size)
		word = read_word(bytes + offset, size - (size_t)offset);
	if (look_up(word)->format != SS) {
		instruction->written = s390x_decoder.registers;
		instruction->latency = LATENCY_LONG;
		return;
	}
	add_accesses(word, look_up(word), instruction);
	instruction->accesses[0].size = instruction->accesses[1].size = 0;
}

static void add_effect(uint64_t word, const struct opcodes *row, struct instruction *instruction)
{
	const unsigned int first = first_register(word, row);
	const bool narrow = row->flags & NARROW;

	switch (row->effect) {
	case KEEP:
		return;
	case CHANGE:
		return instruction_writes(instruction, first);
	case CHANGE_PAIR:
		instruction_writes(instruction, first);
		return instruction_writes(instruction, first | 1);
	case CHANGE_RANGE:
		for (unsigned int i = 0; i <= (field(word, 12, 4) - first) % 16; i++)
			instruction_writes(instruction, (first + i) % 16);
		return;
	case CHANGE_ALL:
		instruction->written = s390x_decoder.registers;
		return;
	case SET:
	case ADDRESS:
		return instruction_sets(instruction, first, narrow, right_operand(word, row));
	case STORE:
		return instruction_sets(instruction, OPERAND_MEMORY, row->size < 8,
					sum_of(first, 0));
	case COUNT_DOWN:
		return instruction_computes(instruction, first, narrow, sum_of(first, 0),
					    OPERATION_ADD, sum_of_constant(-1));
	case ADD_TO_MEMORY:
		return instruction_computes(instruction, OPERAND_MEMORY, row->size < 8,
					    sum_of(OPERAND_MEMORY, 0), OPERATION_ADD,
					    sum_of_constant(signed_field(word, 8, 8)));
	case SET_MEMORY:
		return instruction_sets(instruction, OPERAND_MEMORY, row->size < 8,
					sum_of_constant(signed_field(word, 32, 16)));
	case ROTATE_AND_INSERT:
		return rotate_and_insert(word, instruction);
	case IMMEDIATE_PART:
		return immediate_part(word, instruction);
	case STRING:
		return string(word, row, instruction);
	default:
		return instruction_computes(instruction, first, narrow, left_operand(word, row),
					    row->effect, right_operand(word, row));
	}
}

static int64_t target_of(uint64_t word)
{
	switch (opcode_of(word)) {
	case 0x8400 ... 0x8500: /* brxh, brxle */
	case 0xa704 ... 0xa707: /* brc, bras, brct, brctg */
	case 0xec44 ... 0xec45: /* brxhg, brxlg */
	case 0xec64 ... 0xec65: /* cgrj, clgrj */
	case 0xec76 ... 0xec7f: /* crj, cij */
		return signed_field(word, 16, 16) * 2;
	case 0xc004 ... 0xc005: /* brcl, brasl */
	case 0xcc06:		/* brcth */
		return signed_field(word, 16, 32) * 2;
	default:
		return 0;
	}
}

static void branch_on_condition(uint64_t word, enum flow always, struct instruction *instruction)
{
	const unsigned int mask = field(word, 8, 4);

	instruction->flow = FLOW_BRANCH;
	if (mask == 15)
		instruction->flow = (uint8_t)always;
	if (mask == 0) {
		instruction->flow = FLOW_NEXT;
		instruction->latency = LATENCY_PADDING;
		instruction->target = 0;
	}
}

static void add_flow(uint64_t word, struct instruction *instruction)
{
	instruction->target = target_of(word);
	switch (opcode_of(word)) {
	case 0x0700: /* bcr, which is a barrier with register 0 */
		if (field(word, 12, 4) == RETURN_ADDRESS)
			branch_on_condition(word, FLOW_RETURN, instruction);
		else if (field(word, 12, 4) || !field(word, 8, 4))
			branch_on_condition(word, FLOW_END, instruction);
		return;
	case 0x4700: /* bc */
		return branch_on_condition(word, FLOW_END, instruction);
	case 0xa704:
	case 0xc004:
		return branch_on_condition(word, FLOW_JUMP, instruction);
	case 0x0d00:
	case 0xa705:
	case 0xc005:
		instruction->flow = FLOW_CALL;
		return;
	default:
		if (instruction->target)
			instruction->flow = FLOW_BRANCH;
	}
}

static void find_edges(const uint8_t *bytes, int size, struct edges *edges)
{
	for (int at = 0; at < size; at += 2)
		edges_add(edges, at, target_of(read_word(bytes + at, (size_t)(size - at))));
}

static bool decode(const uint8_t *bytes, size_t size, struct instruction *instruction)
{
	const uint64_t word = read_word(bytes, size);
	const struct opcodes *row = look_up(word);

	instruction->length = (uint8_t)length(bytes, size);
	if (instruction->length == 0)
		return false;
	if (row->flags & MEDIUM)
		instruction->latency = LATENCY_MEDIUM;
	if (row->flags & LONG)
		instruction->latency = LATENCY_LONG;
	add_flow(word, instruction);
	add_accesses(word, row, instruction);
	instruction->pattern = row->format == SS && field(word, 8, 8) == 0;
	if (row->effect == EXECUTE)
		execute(bytes, size, instruction);
	else
		add_effect(word, row, instruction);
	return true;
}

const struct decoder s390x_decoder = {
	.length = length,
	.decode = decode,
	.find_edges = find_edges,
	.registers = 0xffff,
	.alignment = 2,
	.stack_pointer = STACK_POINTER,
	.frame_pointer = FRAME_POINTER,
	.link_register = RETURN_ADDRESS,
	.big_endian = true,
};

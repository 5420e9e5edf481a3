import pytest

from kovi.bitext.filters import Reason, find_fault

KO = "정부는 내년부터 전기 요금을 크게 올리기로 어제 결정했다."
VI = "Hôm qua chính phủ đã quyết định tăng mạnh giá điện từ năm sau."


@pytest.mark.parametrize(
    ("ko", "vi", "reason"),
    [
        (KO, "...", Reason.EMPTY),
        (KO, VI.replace("ô", "\ufffd"), Reason.GARBLED),
        (VI, VI, Reason.COPY),
        ("자막 제작: 홍길동", "Phụ đề được dịch bởi Lan", Reason.CREDIT),
        (KO, "The government decided yesterday to raise the price of power.", Reason.LANGUAGE),
        (KO, "Le gouvernement a décidé hier d'augmenter le prix à Paris.", Reason.LANGUAGE),
        (KO, "Hom qua chinh phu da quyet dinh tang manh gia dien tu nam sau.", Reason.LANGUAGE),
        (KO, "政府昨天决定从明年起大幅提高电价。", Reason.LANGUAGE),
        (KO, "정부는 내년부터 요금을 올린다.", Reason.LANGUAGE),
        ("政府は来年から電気料金を上げることを決めた。", VI, Reason.LANGUAGE),
        ("감사합니다", "Thank you", Reason.LANGUAGE),
        (KO, "Hôm qua chính phủ đã tăng giá tăng giá tăng giá tăng giá điện.", Reason.REPETITION),
        ("정부는 " + "요금을" * 8, VI, Reason.REPETITION),
        (KO, "Hôm qua chính phủ đã", Reason.TRUNCATED),
        ("정부는 내년부터", VI, Reason.TRUNCATED),
        ("그렇다.", VI, Reason.RATIO),
        ("표는 5만 원이다.", "Vé giá 5.000 won.", Reason.NUMBERS),
        ("사과 3개를 샀다.", "Tôi mua 5 quả táo.", Reason.NUMBERS),
    ],
)
def test_faults(ko, vi, reason):
    assert find_fault(ko, vi) == reason


@pytest.mark.parametrize(
    ("ko", "vi"),
    [
        (KO, VI),
        (KO, VI.upper()),
        ("네", "Vâng"),
        ("피자", "pizza"),
        ("뉴욕", "New York"),
        ("안녕하십니까?", "Chào"),
        ("눈치", "sự tinh ý, khả năng đoán biết tâm trạng của người khác"),
        ("Google Chrome 설치", "Cài Google Chrome"),
        ("번역은 어렵다.", "Dịch thuật khó bởi từ có nhiều nghĩa."),
        ("안 돼, 안 돼, 안 돼, 안 돼, 안 돼!", "Không, không, không, không, không!"),
        ("표는 5만 원이다.", "Vé giá 50.000 won."),
        ("3월에 두 번 갔다.", "Tôi đi 2 lần vào tháng Ba."),
        ("오후 3시에 만나자.", "Hẹn gặp lúc 15 giờ."),
        ("1980년대의 노래", "Bài hát thập niên 80"),
        ("10마일을 걸었다.", "Tôi đi bộ 16 km."),
    ],
)
def test_good_pairs_pass(ko, vi):
    assert find_fault(ko, vi) is None
